#pragma once
#include <pqs_size.h>

void *memcpy(void *to, const void *from, pqs_size size);
void *memmove(void *to, const void *from, pqs_size size);
void *memset(void *to, int byte, pqs_size size);
int memcmp(const void *left, const void *right, pqs_size size);
pqs_size strlen(const char *text);
int strcmp(const char *left, const char *right);
void explicit_bzero(void *data, pqs_size size);
