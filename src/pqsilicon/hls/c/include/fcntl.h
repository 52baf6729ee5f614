#pragma once
#include <sys/types.h>

enum { O_RDONLY, O_WRONLY, O_RDWR };
