#pragma once
extern int errno;
enum { EINTR = 4, EIO = 5, EAGAIN = 11, ENOMEM = 12, EINVAL = 22, ERANGE = 34, ENOSYS = 38 };
