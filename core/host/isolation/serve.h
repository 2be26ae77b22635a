/* The child's side: one errand for the perfreport that started it. */
#ifndef HOST_ISOLATION_SERVE_H
#define HOST_ISOLATION_SERVE_H

/* Returns at once, unless this process is such a child; then it never returns. */
void serve_if_child(int argc, char **argv);

#endif
