/* What their names say of two files that hold the same bytes. */
#ifndef INPUT_COPY_NAMES_H
#define INPUT_COPY_NAMES_H

#include <perfreport/basics.h>

/* The length of the number at `at` in `name`, or 0. A hexadecimal word, such as a commit, is a
 * number. The 1 of "jobs (1).csv" is none, since it only counts downloads. */
size_t copy_names_number_length(const char *name, const char *at);

/* Replaces the content of `shape` with `name`, in which each number has become 0. Different names
 * of one shape are numbered apart. */
PrText copy_names_shape(const char *name, PrBuffer *shape);

/* All interned. A series is a name without the marks of a copy, as pr_path_series gives it. */
typedef struct CopyName {
    const char *path;
    const char *shape;
    const char *series;
    const char *name_series;   /* of the last component */
    const char *folder_series; /* a member counts as lying beside its archive */
    const char *words;         /* of the path, marks included */
    bool is_member;
    bool is_in_backup;
} CopyName;

CopyName copy_name_of(const char *path);

/* Whether the files' names, or those of folders equally far above them, first differ in a number,
 * a weekday or a month: node1.csv and node2.csv, or run1/x.csv and old/run2/x.csv. */
bool copy_names_are_numbered_apart(const CopyName *a, const CopyName *b);

/* Whether one has the other's name plus the marks of a copy: x.csv.gz, "x (1).csv" or backup/x.csv
 * beside x.csv. Not so "x (1).csv" and "x (2).csv", or old/x.csv and new/x.csv. A file in a folder
 * of backups must be `a`. */
bool copy_names_mark_a_copy(const CopyName *a, const CopyName *b);

#endif
