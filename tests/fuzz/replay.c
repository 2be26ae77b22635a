/* Stands in for libFuzzer's main: runs the target on each file named. */
#include "targets.h"

#include <glib.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        char *content = NULL;
        size_t size = 0;
        if (!g_file_get_contents(argv[i], &content, &size, NULL)) {
            return 1;
        }
        LLVMFuzzerTestOneInput((const uint8_t *)content, size);
        g_free(content);
        printf("replayed %s\n", argv[i]);
    }
    return 0;
}
