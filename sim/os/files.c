#include "sim/os/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static file_kind kind_of_mode(mode_t mode) {
    return S_ISREG(mode) ? FILE_REGULAR : S_ISDIR(mode) ? FILE_FOLDER : FILE_SPECIAL;
}

file_kind kind_of_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? kind_of_mode(status.st_mode) : FILE_MISSING;
}

file_kind kind_of_entry(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 ? kind_of_mode(status.st_mode) : FILE_MISSING;
}

bool is_readable(const char *path) {
    return access(path, R_OK) == 0;
}

bool is_same_file(const char *a, const char *b) {
    struct stat of_a;
    struct stat of_b;
    return stat(a, &of_a) == 0 && stat(b, &of_b) == 0 && of_a.st_dev == of_b.st_dev &&
           of_a.st_ino == of_b.st_ino;
}

char *real_path(const char *path) {
    return realpath(path, NULL);
}

const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

// Not alphasort, whose order depends on the locale.
static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool list_folder(const char *folder, folder_listing *names) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, by_name);
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.') {
            text_put(ARRAY_ADD(*names), entries[i]->d_name);
        }
        free(entries[i]);
    }
    free(entries);
    return count >= 0;
}

static bool make_parents(const char *path) {
    text parent = {0};
    bool made = true;
    for (const char *slash = strchr(path + 1, '/'); made && slash != NULL; slash = strchr(slash + 1, '/')) {
        text_clear(&parent);
        text_append(&parent, path, (size_t)(slash - path));
        made = access(parent.bytes, F_OK) == 0 || mkdir(parent.bytes, 0777) == 0 || errno == EEXIST;
    }
    text_free(&parent);
    return made;
}

bool make_folders(const char *folder) {
    text path = {0};
    text_printf(&path, "%s/", folder);
    bool made = make_parents(path.bytes) && access(path.bytes, W_OK) == 0;
    text_free(&path);
    return made;
}

bool lock_folder(const char *folder, int *lock, bool *busy) {
    *lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    // Not every file system has locks.
    *busy = *lock >= 0 && flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (*busy) {
        close_handle(*lock);
    }
    return *lock >= 0 && !*busy;
}

bool write_all(int handle, const void *bytes, size_t size) {
    const char *at = bytes;
    while (size > 0) {
        ssize_t written = write(handle, at, size);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        if (written > 0) {
            at += written;
            size -= (size_t)written;
        }
    }
    return true;
}

void close_handle(int handle) {
    (void)close(handle);
}

void close_once(int *handle) {
    (void)(*handle >= 0 && close(*handle));
    *handle = -1;
}

static bool write_and_close(int file, const char *bytes, size_t size) {
    bool written = file >= 0 && write_all(file, bytes, size);
    return file >= 0 && close(file) == 0 && written;
}

static bool write_in_place(const char *path, const char *bytes, size_t size) {
    return write_and_close(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), bytes, size);
}

static bool remove_unless(bool written, const char *path) {
    int cause = errno;
    if (!written) {
        (void)unlink(path);
    }
    errno = cause;
    return written;
}

bool write_new_file(const char *path, const char *contents, bool executable) {
    (void)make_parents(path); // a failure shows when the file is opened
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, executable ? 0777 : 0666);
    return file >= 0 && remove_unless(write_and_close(file, contents, strlen(contents)), path);
}

bool write_temporary_file(text *temporary, const char *path, const char *bytes, size_t size) {
    text_printf(temporary, "%.*s.stashsim-%ld.tmp", (int)(file_name(path) - path), path, (long)getpid());
    return write_in_place(temporary->bytes, bytes, size);
}

static bool replace_file(const char *path, const char *bytes, size_t size) {
    text temporary = {0};
    bool written = write_temporary_file(&temporary, path, bytes, size) && rename(temporary.bytes, path) == 0;
    (void)remove_unless(written, temporary.bytes);
    text_free(&temporary);
    return written;
}

// A link, pipe or device must stay one, and /dev/stdout must stay the file that the shell opened.
bool write_whole_file(const char *path, const char *bytes, size_t size, text *followed) {
    file_kind kind = kind_of_entry(path);
    if (kind == FILE_MISSING || kind == FILE_REGULAR) {
        return replace_file(path, bytes, size);
    }
    bool is_descriptor = strncmp(path, "/dev/", 5) == 0 || strncmp(path, "/proc/", 6) == 0;
    char *linked = !is_descriptor && kind_of_file(path) == FILE_REGULAR ? realpath(path, NULL) : NULL;
    if (linked == NULL) {
        return write_in_place(path, bytes, size);
    }
    text_put(followed, linked);
    free(linked);
    return replace_file(followed->bytes, bytes, size);
}

// A link fails where the name is taken. Not every disk has links.
bool claim_name(const char *temporary, const char *path) {
    if (link(temporary, path) == 0) {
        return true;
    }
    if (errno == EEXIST || access(path, F_OK) == 0) {
        errno = EEXIST;
        return false;
    }
    return rename(temporary, path) == 0;
}

void survive_file_size_limit(bool on) {
    static void (*before)(int);
    before = signal(SIGXFSZ, on ? SIG_IGN : before);
}
