/* How the viewer introduces itself, in the command's overview and in its own help. */
#ifndef ABOUT_H
#define ABOUT_H

#define VIEW_OPERANDS "VOLUME [POINTS] [-o OUT.json] [OPTION...]"
#define VIEW_ABOUT "Click points on the scan in a browser, and see the vessels appear"

#endif
