/* Time zones, from GLib's reader of the system's zone files. */
#include "time/calendar.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "text/text.h"
#include "time/written.h"

#include <glib.h>
#include <pthread.h>

enum { SECONDS_PER_DAY = 86400, REMEMBERED_DAYS = 8 };

struct PrZone {
    const char *name; /* interned */
    GTimeZone *rules; /* NULL for a fixed offset */
    PrTime fixed_offset;
    struct PrZone *next;
};

/* A UTC day throughout which a zone had one offset. */
typedef struct SteadyDay {
    const PrZone *zone;
    int64_t day;
    PrTime offset;
} SteadyDay;

static pthread_mutex_t zones_lock = PTHREAD_MUTEX_INITIALIZER;
static PrZone *zones;

static const PrZone *zone_keep(PrZone found)
{
    pthread_mutex_lock(&zones_lock);
    PrZone *zone = zones;
    while (zone != NULL && zone->name != found.name) {
        zone = zone->next;
    }
    if (zone == NULL) {
        zone = mem_allocate(1, sizeof *zone);
        *zone = found;
        zone->next = zones;
        zones = zone;
    } else if (found.rules != NULL) {
        g_time_zone_unref(found.rules);
    }
    pthread_mutex_unlock(&zones_lock);
    return zone;
}

/* "UTC+2" is two hours ahead, as people mean it. POSIX, and so GLib, would put it behind. */
static bool read_fixed_offset(PrText name, PrTime *offset)
{
    if (pr_text_starts(name, "UTC") || pr_text_starts(name, "GMT")) {
        name = pr_text_after(name, strlen("UTC"));
    }
    return take_offset(&name, offset) && name.size == 0;
}

static GTimeZone *load_rules(const char *name)
{
    bool is_name = g_ascii_isalpha(name[0]) && strstr(name, "..") == NULL;
    return is_name ? g_time_zone_new_identifier(name) : NULL;
}

static PrTime look_up_offset(GTimeZone *rules, int64_t second)
{
    int interval = g_time_zone_find_interval(rules, G_TIME_TYPE_UNIVERSAL, second);
    return g_time_zone_get_offset(rules, interval) * PR_SECOND;
}

/* Such as Asia/Tokyo. A container may have its host's rules under the name of another zone. */
static const char *machine_zone_name(GTimeZone *rules)
{
    const char *name = g_time_zone_get_identifier(rules);
    name += name[0] == ':';
    GTimeZone *named = strchr(name, '/') != NULL && !strstr(name, "UTC") ? load_rules(name) : NULL;
    if (named == NULL) {
        return "local";
    }
    int64_t now = time(NULL);
    bool is_same = look_up_offset(named, now) == look_up_offset(rules, now);
    g_time_zone_unref(named);
    return is_same ? name : "local";
}

static const PrZone *machine_zone(void)
{
    GTimeZone *rules = g_time_zone_new_local();
    if (strcmp(g_time_zone_get_abbreviation(rules, 0), "UTC") == 0 &&
        g_time_zone_get_offset(rules, 0) == 0) {
        g_time_zone_unref(rules);
        return NULL;
    }
    return zone_keep((PrZone){.name = intern_string(machine_zone_name(rules)), .rules = rules});
}

bool zone_find(const char *name, const PrZone **zone, PrError *error)
{
    PrText text = pr_text_of(name);
    if (text_is_word(text, "UTC") || text_is_word(text, "GMT") || text_is_word(text, "Z")) {
        *zone = NULL;
        return true;
    }
    if (text_is_word(text, "local")) {
        *zone = machine_zone();
        return true;
    }
    PrZone found = {.name = intern(text)};
    if (!read_fixed_offset(text, &found.fixed_offset)) {
        found.rules = load_rules(name);
        if (found.rules == NULL) {
            return error_set(error,
                             "unknown time zone \"%s\"; use a name such as Europe/Berlin, an "
                             "offset such as +05:30, UTC or local",
                             name);
        }
    }
    *zone = zone_keep(found);
    return true;
}

const char *zone_name(const PrZone *zone)
{
    return zone != NULL ? zone->name : "UTC";
}

PrTime zone_offset(const PrZone *zone, PrTime time)
{
    if (zone == NULL || zone->rules == NULL) {
        return zone != NULL ? zone->fixed_offset : 0;
    }
    /* GLib walks every transition for each question, so each thread remembers a few days. */
    static _Thread_local SteadyDay remembered[REMEMBERED_DAYS];
    int64_t day = time_divide(time, PR_DAY);
    SteadyDay *steady = &remembered[(uint64_t)day % REMEMBERED_DAYS];
    if (steady->zone != zone || steady->day != day) {
        PrTime offset = look_up_offset(zone->rules, day * SECONDS_PER_DAY);
        if (offset != look_up_offset(zone->rules, (day + 1) * SECONDS_PER_DAY - 1)) {
            return look_up_offset(zone->rules, time_divide(time, PR_SECOND));
        }
        *steady = (SteadyDay){.zone = zone, .day = day, .offset = offset};
    }
    return steady->offset;
}

PrTime zone_from_wall(const PrZone *zone, PrTime wall)
{
    if (wall < INT64_MIN + 2 * PR_DAY || wall > INT64_MAX - 2 * PR_DAY) {
        return wall;
    }
    PrTime before = zone_offset(zone, wall - PR_DAY);
    PrTime after = zone_offset(zone, wall + PR_DAY);
    if (before == after || zone_offset(zone, wall - before) == before) {
        return wall - before;
    }
    return zone_offset(zone, wall - after) == after ? wall - after : wall - before;
}

const char *zone_abbreviation(const PrZone *zone, PrTime time)
{
    if (zone == NULL || zone->rules == NULL) {
        return zone_name(zone);
    }
    int64_t second = time_divide(time, PR_SECOND);
    int interval = g_time_zone_find_interval(zone->rules, G_TIME_TYPE_UNIVERSAL, second);
    return g_time_zone_get_abbreviation(zone->rules, interval);
}
