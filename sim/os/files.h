// Files and folders. Where a function fails, errno says why.
#ifndef SIM_OS_FILES_H
#define SIM_OS_FILES_H

#include "sim/support/array.h"
#include "sim/support/text.h"

typedef enum file_kind {
    FILE_MISSING,
    FILE_REGULAR,
    FILE_FOLDER,
    FILE_SPECIAL // a link, pipe or device
} file_kind;

typedef ARRAY(text) folder_listing;

// The first follows links, and the second doesn't.
file_kind kind_of_file(const char *path);
file_kind kind_of_entry(const char *path);
bool is_readable(const char *path);
bool is_same_file(const char *a, const char *b);
// From the root, with no link or ".." in it. NULL if there is no such file; else the caller frees it.
char *real_path(const char *path);
// The last part of a path.
const char *file_name(const char *path);

// Adds the names that aren't hidden, in the order of their bytes. The caller frees each.
bool list_folder(const char *folder, folder_listing *names);
// Makes what is missing of the folder and those above it, and says whether it can be written to.
bool make_folders(const char *folder);
// Keeps other processes from locking it until `lock` goes to close_handle. `busy` says that one has.
bool lock_folder(const char *folder, int *lock, bool *busy);

// A regular file is replaced whole or not at all. If `path` is a link to one, `followed` gets its path.
bool write_whole_file(const char *path, const char *bytes, size_t size, text *followed);
// Fails if there is such a file. Makes the folders above it.
bool write_new_file(const char *path, const char *contents, bool executable);
// Writes a hidden file beside `path`, and appends its path to `temporary`.
bool write_temporary_file(text *temporary, const char *path, const char *bytes, size_t size);
// Gives that file the name `path` too, or fails with EEXIST, even in a race with another process.
bool claim_name(const char *temporary, const char *path);
// While on, a limit on file size is an error to report, like a full disk, and doesn't end the process.
void survive_file_size_limit(bool on);

// Safe in a signal handler.
bool write_all(int handle, const void *bytes, size_t size);
void close_handle(int handle);
// Does nothing to -1, which it leaves.
void close_once(int *handle);

#endif
