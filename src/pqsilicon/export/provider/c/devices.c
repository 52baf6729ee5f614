/* Running a job on a device, from any thread and on either side of a fork.
 *
 * The driver gives a device to one process at a time, and serves one thread at a time. So each has
 * a lock, and is open only during a job, unless the configuration keeps it. A fork waits for the
 * running jobs and closes every device first: the child inherits no descriptor, no mapping and no
 * held lock, and each process opens the device again when it has a job. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "linux/pqs_linux.h"
#include "provider.h"

#define SIMULATED_MEMORY ((size_t)1 << 30) /* backed only where it is used */
#define BUSY_SECONDS 30                    /* of waiting for other processes */
#define BUSY_PAUSE_NS 1000000L

struct device {
  device *next;
  unsigned users;
  int simulated, keep_open;
  pthread_mutex_t lock; /* over the next two, and the job */
  pqs_device *open;
  pid_t opener;
  char path[];
};

/* A process may load the provider into several library contexts, which share these. */
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static device *list;
static pthread_once_t watching = PTHREAD_ONCE_INIT;
static int watch_failed;

/* A child that was made without fork's handlers has its parent's device, and must leave it be. */
static void forget_if_inherited(device *record) {
  if (record->opener != getpid()) record->open = NULL;
}

static void shut(device *record) {
  forget_if_inherited(record);
  pqs_close(record->open);
  record->open = NULL;
}

static void before_fork(void) {
  pthread_mutex_lock(&list_lock);
  for (device *record = list; record; record = record->next) {
    pthread_mutex_lock(&record->lock);
    shut(record);
  }
}

static void after_fork(void) {
  for (device *record = list; record; record = record->next) pthread_mutex_unlock(&record->lock);
  pthread_mutex_unlock(&list_lock);
}

static void watch_forks(void) {
  watch_failed = pthread_atfork(before_fork, after_fork, after_fork);
}

device *device_named(const char *path, int simulated, int keep_open) {
  device *record;
  if (pthread_once(&watching, watch_forks) || watch_failed) return NULL;
  pthread_mutex_lock(&list_lock);
  for (record = list; record; record = record->next) {
    if (record->simulated == simulated && strcmp(record->path, path) == 0) break;
  }
  if (!record && (record = OPENSSL_zalloc(sizeof *record + strlen(path) + 1))) {
    strcpy(record->path, path);
    record->simulated = simulated;
    record->keep_open = keep_open;
    pthread_mutex_init(&record->lock, NULL);
    record->next = list;
    list = record;
  }
  if (record) record->users++;
  pthread_mutex_unlock(&list_lock);
  return record;
}

void device_release(device *record) {
  pthread_mutex_lock(&list_lock);
  if (record && --record->users == 0) {
    device **link = &list;
    while (*link != record) link = &(*link)->next;
    *link = record->next;
    shut(record);
    pthread_mutex_destroy(&record->lock);
    OPENSSL_free(record);
  }
  pthread_mutex_unlock(&list_lock);
}

/* ---- One job, under the device's lock ---- */

static time_t seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec;
}

static int open_device(device *record) {
  const char *const command[] = {record->path, NULL};
  const struct timespec pause = {0, BUSY_PAUSE_NS};
  const time_t limit = seconds() + BUSY_SECONDS;
  int result;
  forget_if_inherited(record);
  if (record->open) return PQS_OK;
  record->opener = getpid();
  if (record->simulated) return pqs_sim_open(&record->open, command, SIMULATED_MEMORY, 1);
  while ((result = pqs_path_open(&record->open, record->path, 1)) == PQS_ERROR_BUSY) {
    if (seconds() > limit) break;
    nanosleep(&pause, NULL);
  }
  return result;
}

static int run(pqs_device *hardware, const algorithm *set, const request *wanted, pqs_job *job) {
  int result = pqs_prepare(hardware, job, set->name, wanted->operation);
  job->key_slot = wanted->slot;
  for (size_t i = 0; wanted->seed && i < set->seed_fields; i++) {
    job->inputs[i].size = set->seed_size / set->seed_fields;
    job->inputs[i].data = wanted->seed + i * job->inputs[i].size;
  }
  for (size_t i = 0; result == PQS_OK && i < COUNT(wanted->inputs); i++) {
    const input *field = &wanted->inputs[i];
    if (field->data) result = pqs_input(job, field->role, field->data, field->size);
  }
  for (size_t i = 0; result == PQS_OK && i < COUNT(wanted->outputs); i++) {
    const output *field = &wanted->outputs[i];
    if (field->data) result = pqs_output(job, field->role, field->data, field->size);
  }
  if (result == PQS_OK) result = pqs_submit(hardware, job, 1);
  return result == PQS_OK ? pqs_wait(hardware) : result;
}

/* One write, so that the lines of several processes stay whole. */
static int log_job(int file, const algorithm *set, const request *wanted, const pqs_job *job,
                   int result) {
  char line[256];
  const int length =
      snprintf(line, sizeof line,
               "{\"schema\": 1, \"pid\": %ld, \"set\": \"%s\", \"operation\": \"%s\", "
               "\"result\": %d, \"cycles\": %" PRIu32 "}\n",
               (long)getpid(), set->name, wanted->operation, result, job->cycles);
  return (size_t)length < sizeof line && write(file, line, (size_t)length) == length;
}

/* The status does not say which limit it was, but the operation does. */
static const char *limit_on(const char *operation) {
  if (strcmp(operation, "public") == 0) {
    return "the key has the limit no-public, and OpenSSL needs its public key";
  }
  if (strchr(operation, '-')) return "the key has the limit pure-only or private-only";
  return "the key has the limit private-only, and the provider does not use the private port";
}

static int run_locked(provider *self, device *record, const algorithm *set, const request *wanted,
                      int log) {
  pqs_job job;
  int result = open_device(record);
  if (result != PQS_OK) {
    const char *cause = result == PQS_ERROR_SYSTEM ? strerror(errno)
                        : result == PQS_ERROR_BUSY ? "another process keeps it open"
                                                   : pqs_describe(result);
    return refuse(self, NO_DEVICE, "%s, for %s: %s", record->path, set->name, cause);
  }
  result = run(record->open, set, wanted, &job);
  /* After a failure the next job starts afresh, so a device that comes back is used again. */
  if (result < 0 || !record->keep_open) shut(record);
  if (result >= 0) __atomic_fetch_add(&self->jobs, 1, __ATOMIC_RELAXED);
  if (log >= 0 && !log_job(log, set, wanted, &job, result)) {
    return refuse(self, BAD_CONFIGURATION, "cannot write the log %s", self->log);
  }
  if (result == PQS_OK || result == PQS_REJECT) return result == PQS_OK;
  if (result == PQS_SLOT_MISMATCH && wanted->mismatch) {
    *wanted->mismatch = 1;
    return 0;
  }
  if (wanted->slot) {
    return refuse(self, JOB_FAILED, "%s in slot %" PRIu32 " of %s: %s", wanted->operation,
                  wanted->slot, record->path,
                  result == PQS_SLOT_FORBIDDEN ? limit_on(wanted->operation)
                                               : pqs_describe(result));
  }
  return refuse(self, JOB_FAILED, "%s %s on %s: %s", set->name, wanted->operation, record->path,
                pqs_describe(result));
}

int run_job(provider *self, const algorithm *set, const request *wanted) {
  device *record = self->devices[set - algorithms];
  int good, cancellation, log = -1;
  if (*self->complaint) return refuse(self, BAD_CONFIGURATION, "%s", self->complaint);
  if (!record) return refuse(self, NO_DEVICE, "openssl.cnf names none for %s", set->name);
  /* A thread that was cancelled in the driver would keep the lock for ever. */
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
  pthread_mutex_lock(&record->lock);
  if (self->log && (log = open(self->log, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600)) < 0) {
    good =
        refuse(self, BAD_CONFIGURATION, "cannot open the log %s: %s", self->log, strerror(errno));
  } else {
    good = run_locked(self, record, set, wanted, log);
  }
  if (log >= 0) close(log);
  pthread_mutex_unlock(&record->lock);
  pthread_setcancelstate(cancellation, NULL);
  for (size_t i = 0; !good && i < COUNT(wanted->outputs); i++) {
    if (wanted->outputs[i].data) OPENSSL_cleanse(wanted->outputs[i].data, wanted->outputs[i].size);
  }
  return good;
}
