#include "host/isolation/sharing.h"

#include "base/intern.h"
#include "host/isolation/messages.h"

static void carry_entity(Wire *wire, PrEntity *entity)
{
    wire_text(wire, &entity->kind);
    wire_text(wire, &entity->name);
}

void carry_relations(Wire *wire, Relations *relations, size_t first)
{
    size_t count = relations != NULL ? relations->count - first : 0;
    WIRE_PLAIN(wire, count);
    for (size_t i = 0; i < count && !wire->is_broken; i++) {
        Relation relation = {0};
        if (!wire_is_reading(wire) && relations != NULL) {
            relation = relations_at(relations, first + i);
        }
        carry_entity(wire, &relation.member);
        carry_entity(wire, &relation.owner);
        WIRE_PLAIN(wire, relation.when);
        if (wire_is_reading(wire) && relations != NULL) {
            relations_add(relations, relation);
        }
    }
}

static void carry_texts(Wire *wire, PrValue *values, size_t count)
{
    for (size_t row = 0; row < count; row++) {
        wire_text(wire, &values[row].text);
        if (wire_is_reading(wire)) {
            values[row].text = intern_string(values[row].text);
        }
    }
}

static void carry_rows(Wire *wire, PrRows *rows)
{
    carry_columns(wire, &rows->columns, &rows->column_count);
    size_t count = rows->column_count;
    PrValue **columns = wire_list(wire, &rows->values, &count, sizeof(PrValue *));
    for (size_t i = 0; i < count; i++) {
        PrValue *values = wire_list(wire, &columns[i], &rows->row_count, sizeof *values);
        if (rows->columns[i].type == PR_TEXT) {
            carry_texts(wire, values, rows->row_count);
        } else if (rows->row_count > 0) {
            wire_bytes(wire, values, rows->row_count * sizeof *values);
        }
    }
}

void carry_review(Wire *wire, const PrReview **review)
{
    bool is_set = *review != NULL;
    wire_flag(wire, &is_set);
    if (!is_set) {
        return;
    }
    size_t one = 1;
    PrReview *whole = wire_list(wire, review, &one, sizeof *whole);
    carry_rows(wire, &whole->own);
    PrRows *others = wire_list(wire, &whole->others, &whole->other_count, sizeof *others);
    for (size_t i = 0; i < whole->other_count; i++) {
        carry_rows(wire, &others[i]);
    }
}
