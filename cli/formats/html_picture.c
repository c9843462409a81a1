#include "cli/formats/html_markup.h"
#include "cli/formats/inquiry.h"
#include "loader/name_map.h"
#include "parser/spelling.h"

enum {
    MOST_LINES = 24,
    ROW = 24,
    TOP = 44,
    LONGEST_LABEL = 50,
};

/* From the sources of jars to their worst conflict. */
static cvet_name_map index_conflicts(cvet_arena *arena, const cvet_conflict_report *report)
{
    cvet_name_map worst = {0};
    for (size_t i = 0; i < report->conflict_count * 2; i++) {
        const cvet_conflict *conflict = &report->conflicts[i / 2];
        const char *source = i % 2 ? conflict->hidden.source : conflict->winner.source;
        void **slot = cvet_name_map_insert(arena, &worst, cvet_bytes_of(source));
        if (slot && !*slot)
            *slot = (void *)conflict;
    }
    return worst;
}

static void put_loader(cvet_output *out, const cvet_loader_summary *loader,
                       const cvet_name_map *worst)
{
    cvet_put_markup(out,
                    "<div class=loader><h3>%s <small>%s, %zu source%s</small></h3><ol class=jars>",
                    loader->name, loader->order, loader->supplier_count,
                    cvet_plural(loader->supplier_count, "s"));
    for (size_t i = 0; i < loader->supplier_count; i++) {
        const cvet_supplier *jar = &loader->suppliers[i];
        const cvet_conflict *conflict = cvet_name_map_find(worst, cvet_bytes_of(jar->source));
        cvet_put_markup(out, "<li class='%s' title='%s %s'>%s</li>",
                        conflict ? cvet_difference_id(conflict->classes[0].difference) : "",
                        jar->source, jar->coordinates, cvet_short_source(jar->source));
    }
    cvet_put(out, "</ol></div>\n");
}

/* The first loader is the parent of all the others. */
static void put_tree(cvet_output *out, cvet_arena *arena, const cvet_conflict_report *report)
{
    cvet_name_map worst = index_conflicts(arena, report);
    cvet_put(out, "<div class=loader><h3>JDK <small>the platform's modules</small></h3></div>\n");
    for (size_t i = 0; i < report->loader_count; i++) {
        cvet_put(out, i < 2 ? "<div class=tier>" : "");
        put_loader(out, &report->loaders[i], &worst);
    }
    cvet_put(out, report->loader_count > 1 ? "</div></div>\n" : "</div>\n");
}

typedef struct {
    const cvet_supplier *rows[MOST_LINES];
    size_t count;
} column;

static size_t height_of(column *side, const cvet_supplier *jar)
{
    size_t row = 0;
    while (row < side->count
           && (strcmp(side->rows[row]->source, jar->source) != 0
               || strcmp(side->rows[row]->loader, jar->loader) != 0))
        row++;
    if (row == side->count)
        side->rows[side->count++] = jar;
    return TOP + row * ROW;
}

static void put_column(cvet_output *out, cvet_arena *arena, const column *side, const char *heading,
                       bool is_left)
{
    const char *anchor = is_left ? "end" : "start";
    size_t x = is_left ? 390 : 650;
    cvet_put_markup(out, "<g text-anchor='%s'><text x='%zu' y='18' font-weight='bold'>%s</text>",
                    anchor, x, heading);
    for (size_t row = 0; row < side->count; row++) {
        const cvet_supplier *jar = side->rows[row];
        cvet_bytes label = cvet_bytes_of(cvet_short_source(jar->source));
        label.size = label.size < LONGEST_LABEL ? label.size : LONGEST_LABEL;
        cvet_put_markup(out, "<text x='%zu' y='%zu'>%s<title>%s, in the %s loader</title></text>",
                        x, TOP + row * ROW + 4, cvet_to_utf8(arena, label), jar->source,
                        jar->loader);
    }
    cvet_put(out, "</g>");
}

static void put_lines(cvet_output *out, cvet_arena *arena, const cvet_conflict_report *report)
{
    size_t count = report->conflict_count < MOST_LINES ? report->conflict_count : MOST_LINES;
    column winners = {0};
    column hidden = {0};
    for (size_t i = 0; i < count; i++) {
        height_of(&winners, &report->conflicts[i].winner);
        height_of(&hidden, &report->conflicts[i].hidden);
    }
    cvet_put_markup(
        out, "<figure><svg viewBox='0 0 1040 %zu' role='img' aria-label='Which jars hide which'>",
        TOP + (winners.count > hidden.count ? winners.count : hidden.count) * ROW);
    for (size_t i = count; i-- > 0;) {
        const cvet_conflict *conflict = &report->conflicts[i];
        size_t from = height_of(&winners, &conflict->winner);
        size_t to = height_of(&hidden, &conflict->hidden);
        size_t width = 2;
        for (size_t classes = conflict->class_count; classes >= 4; classes /= 4)
            width += 2;
        cvet_put_markup(out,
                        "<path class='%s' stroke-width='%zu' d='M400 %zuC520 %zu 520 %zu 640 "
                        "%zu'><title>%zu in both</title></path>\n",
                        cvet_difference_id(conflict->classes[0].difference), width, from, from, to,
                        to, conflict->class_count);
    }
    put_column(out, arena, &winners, "This jar wins", true);
    put_column(out, arena, &hidden, "and hides classes of this one", false);
    cvet_put(out, "</svg>");
    if (count < report->conflict_count)
        cvet_put_markup(out, "<figcaption><small>The worst %zu of %zu pairs.</small></figcaption>",
                        count, report->conflict_count);
    cvet_put(out, "</figure>\n");
}

void cvet_put_picture(cvet_output *out, cvet_arena *arena, const cvet_conflict_report *report)
{
    put_tree(out, arena, report);
    if (report->conflict_count > 0)
        put_lines(out, arena, report);
}
