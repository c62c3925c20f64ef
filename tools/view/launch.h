#ifndef LAUNCH_H
#define LAUNCH_H

/* Shows the address in the user's browser, without waiting for it. Returns 0, or an errno. */
int launch_browser(const char *address);

#endif
