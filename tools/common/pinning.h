#ifndef PINNING_H
#define PINNING_H

/* Asks PoCL to keep each of its threads on one core. Call it before any thread starts. */
void pin_pocl_threads(void);

#endif
