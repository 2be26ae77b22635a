/* Finding the files under folders. */
#ifndef INPUT_FOLDER_WALK_H
#define INPUT_FOLDER_WALK_H

#include "input/paths.h"

/* Fills `found`, which starts from all zeros, with these files and those under these folders, at
 * any depth and in natural order. Hidden folders are not entered, except those of `paths` if
 * `enters_hidden` is set. The files are added to `stamps` too. */
void folder_walk(const char *const *paths, size_t count, bool enters_hidden, PathList *found,
                 Stamps *stamps);

#endif
