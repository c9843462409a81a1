#include "loader/source/jimage.h"

#include "loader/pieces.h"
#include "loader/source/jimage_pool.h"
#include "parser/reader.h"

#include <inttypes.h>
#include <libdeflate.h>

static const uint32_t image_magic = 0xcafedada;
static const uint32_t compression_magic = 0xcafefafa;

enum {
    VERSION_1_0 = 0x10000,
    VERSION_1_1 = 0x10001,
    HASH_MULTIPLIER = 0x01000193,
    MOST_COMPRESSIONS = 4,
};

/* Offsets in the file's header, and in that of a compressed resource. */
enum {
    VERSION_AT = 4,
    SLOT_COUNT_AT = 16,
    LOCATIONS_SIZE_AT = 20,
    STRINGS_SIZE_AT = 24,
    HEADER_SIZE = 28,
};
enum {
    PACKED_SIZE_AT = 4,
    UNPACKED_SIZE_AT = 12,
    METHOD_AT = 20,
    COMPRESSION_HEADER_SIZE = 29,
};

/* The attributes of a location. The first four are offsets of strings. */
enum {
    END,
    MODULE,
    PARENT,
    BASE,
    EXTENSION,
    DATA_OFFSET,
    STORED_SIZE, /* 0 unless it is compressed */
    REAL_SIZE,
    PREVIEW_FLAGS,
    ATTRIBUTE_KINDS
};

typedef struct {
    uint64_t values[ATTRIBUTE_KINDS];
    cvet_bytes strings[EXTENSION + 1];
} location;

typedef struct {
    cvet_source source;
    cvet_file file;
    cvet_limits limits;
    bool is_big_endian;
    uint32_t slot_count;
    const uint8_t *redirects, *slots;
    cvet_bytes locations, strings;
    uint64_t data_start;
    uint32_t *entries; /* offsets in `locations`, ascending */
    CVET_VECTOR(size_t) descriptors;
} image;

static uint32_t load_u4(const image *self, const uint8_t *at)
{
    return self->is_big_endian ? cvet_u4(at) : __builtin_bswap32(cvet_u4(at));
}

static uint64_t load_u8(const image *self, const uint8_t *at)
{
    uint64_t first = load_u4(self, at);
    uint64_t second = load_u4(self, at + 4);
    return self->is_big_endian ? first << 32 | second : second << 32 | first;
}

static cvet_status malformed(cvet_reading *reading, const char *message)
{
    cvet_report_message(reading->report, CVET_RULE_IMAGE_MALFORMED, message);
    return CVET_INVALID;
}

static cvet_status refuse(cvet_reading *reading, const char *subject, cvet_limit limit,
                          uint64_t value)
{
    cvet_report_limit(reading->report, subject, limit, value);
    return CVET_REFUSED;
}

static bool read_values(cvet_reader reader, uint64_t *values)
{
    for (int count = 0; count < ATTRIBUTE_KINDS; count++) {
        uint8_t tag;
        cvet_bytes digits;
        if (!cvet_read_u1(&reader, &tag))
            return false;
        unsigned kind = tag >> 3;
        if (kind == END)
            return true;
        if (kind >= ATTRIBUTE_KINDS || !cvet_read_bytes(&reader, (tag & 7U) + 1, &digits))
            return false;
        values[kind] = 0;
        for (size_t i = 0; i < digits.size; i++)
            values[kind] = values[kind] << 8 | digits.data[i];
    }
    return false;
}

static bool read_location(const image *self, uint32_t offset, location *out)
{
    *out = (location){0};
    cvet_reader reader = cvet_reader_of(self->locations);
    if (!cvet_skip(&reader, offset) || !read_values(reader, out->values))
        return false;
    for (int kind = MODULE; kind <= EXTENSION; kind++)
        if (!cvet_jimage_string(self->strings, out->values[kind], &out->strings[kind]))
            return false;
    return true;
}

/* Opening has checked every entry's location. */
static location location_of(const image *self, size_t entry)
{
    location found;
    read_location(self, self->entries[entry], &found);
    return found;
}

enum {
    NAME_PARTS = 7
};

/* Returns the size of the whole name. */
static size_t split_name(const location *place, cvet_bytes *parts)
{
    const cvet_bytes *strings = place->strings;
    parts[0] = strings[MODULE];
    parts[1] = CVET_LITERAL("/");
    parts[2] = strings[PARENT];
    parts[3] = strings[PARENT].size ? CVET_LITERAL("/") : CVET_LITERAL("");
    parts[4] = strings[BASE];
    parts[5] = strings[EXTENSION].size ? CVET_LITERAL(".") : CVET_LITERAL("");
    parts[6] = strings[EXTENSION];
    size_t size = 0;
    for (size_t i = 0; i < NAME_PARTS; i++)
        size += parts[i].size;
    return size;
}

static cvet_bytes entry_name(const cvet_source *source, size_t entry, cvet_arena *arena)
{
    location place = location_of((const image *)source, entry);
    cvet_bytes parts[NAME_PARTS];
    split_name(&place, parts);
    return cvet_join(arena, parts, NAME_PARTS);
}

static bool has_name(const location *place, cvet_bytes name)
{
    cvet_bytes parts[NAME_PARTS];
    if (split_name(place, parts) != name.size)
        return false;
    for (size_t i = 0; i < NAME_PARTS; i++) {
        if (!cvet_starts_with(name, parts[i]))
            return false;
        name = cvet_slice(name, parts[i].size, name.size);
    }
    return true;
}

/* The image hashes names with a slash in front. */
static size_t hash_slot(const image *self, cvet_bytes name, uint32_t seed)
{
    uint32_t hash = seed * HASH_MULTIPLIER ^ '/';
    for (size_t i = 0; i < name.size; i++)
        hash = hash * HASH_MULTIPLIER ^ name.data[i];
    return (hash & INT32_MAX) % self->slot_count;
}

bool cvet_jimage_find(const cvet_source *source, cvet_bytes name, size_t *entry)
{
    const image *self = (const image *)source;
    if (source->entry_count == 0)
        return false;
    uint32_t redirect = load_u4(self, self->redirects + 4 * hash_slot(self, name, HASH_MULTIPLIER));
    size_t slot = redirect > INT32_MAX ? ~redirect : hash_slot(self, name, redirect);
    if (redirect == 0 || slot >= self->slot_count)
        return false;
    uint32_t offset = load_u4(self, self->slots + 4 * slot);
    *entry = 0;
    for (size_t count = source->entry_count; count > 1; count -= count / 2)
        if (self->entries[*entry + count / 2] <= offset)
            *entry += count / 2;
    location place = location_of(self, *entry);
    return self->entries[*entry] == offset && has_name(&place, name);
}

size_t cvet_jimage_descriptors(const cvet_source *source, const size_t **entries)
{
    const image *self = (const image *)source;
    *entries = self->descriptors.items;
    return self->descriptors.count;
}

/* Undoes one compression. Only compact-cp can make a step larger than the result, and not much. */
static cvet_status unpack(const image *self, uint64_t real_size, cvet_reading *reading,
                          cvet_bytes *bytes)
{
    cvet_bytes packed = cvet_slice(*bytes, COMPRESSION_HEADER_SIZE, bytes->size);
    uint64_t size = load_u8(self, bytes->data + UNPACKED_SIZE_AT);
    cvet_bytes method;
    if (load_u8(self, bytes->data + PACKED_SIZE_AT) != packed.size || size / 4 > real_size + 64
        || !cvet_jimage_string(self->strings, load_u4(self, bytes->data + METHOD_AT), &method))
        return malformed(reading, "the resource has a malformed compression header");
    cvet_arena *arena = reading->report->arena;
    uint8_t *out = size == (size_t)size ? CVET_NEW(arena, uint8_t, (size_t)size) : NULL;
    if (!out || !cvet_inflater_of(reading))
        return CVET_NO_MEMORY;
    *bytes = (cvet_bytes){out, (size_t)size};
    bool is_whole;
    if (cvet_equal(method, CVET_LITERAL("zip")))
        is_whole = libdeflate_zlib_decompress(reading->inflater, packed.data, packed.size, out,
                                              bytes->size, NULL)
                   == LIBDEFLATE_SUCCESS;
    else if (cvet_equal(method, CVET_LITERAL("compact-cp")))
        is_whole = cvet_jimage_expand_pool(self->strings, packed, out, bytes->size);
    else
        return malformed(reading,
                         cvet_format(arena, "the resource has the unknown compression '%s'",
                                     cvet_spell(arena, method)));
    return is_whole ? CVET_OK : malformed(reading, "the resource's compressed data is damaged");
}

static bool is_packed(const image *self, cvet_bytes bytes)
{
    return bytes.size >= COMPRESSION_HEADER_SIZE && load_u4(self, bytes.data) == compression_magic;
}

static uint64_t size_in_file(const location *place)
{
    return place->values[place->values[STORED_SIZE] ? STORED_SIZE : REAL_SIZE];
}

static cvet_status read_entry(cvet_source *source, size_t entry, cvet_reading *reading,
                              cvet_bytes *out)
{
    const image *self = (const image *)source;
    location place = location_of(self, entry);
    uint64_t real_size = place.values[REAL_SIZE];
    uint64_t stored_size = size_in_file(&place);
    cvet_file data =
        cvet_file_window(&self->file, self->data_start, self->file.size - self->data_start);
    if (!cvet_file_holds(&data, place.values[DATA_OFFSET], stored_size))
        return malformed(reading, "the resource lies past the end of the image");
    if (real_size > self->limits.class_bytes || stored_size > self->limits.class_bytes)
        return refuse(reading, "the resource", CVET_LIMIT_class_bytes, self->limits.class_bytes);
    cvet_status status = cvet_file_load(&data, place.values[DATA_OFFSET], (size_t)stored_size,
                                        reading->report->arena, reading, out);
    for (int count = 0; status == CVET_OK && place.values[STORED_SIZE] && is_packed(self, *out);
         count++)
        status = count < MOST_COMPRESSIONS
                     ? unpack(self, real_size, reading, out)
                     : malformed(reading, "the resource is compressed over and over");
    if (status == CVET_OK && out->size != real_size)
        return malformed(reading, "the resource does not have its declared size");
    return status;
}

static void close_image(cvet_source *source)
{
    cvet_file_close(&((image *)source)->file);
}

bool cvet_is_jimage(cvet_bytes first_bytes)
{
    return first_bytes.size >= 4
           && (cvet_u4(first_bytes.data) == image_magic
               || cvet_u4(first_bytes.data) == __builtin_bswap32(image_magic));
}

static cvet_status read_index(image *self, cvet_arena *arena, cvet_reading *reading)
{
    uint8_t header[HEADER_SIZE];
    if (self->file.size < HEADER_SIZE)
        return malformed(reading, "the image ends inside its header");
    cvet_status status = cvet_file_read(&self->file, 0, HEADER_SIZE, header, reading);
    if (status != CVET_OK)
        return status;
    if (!cvet_is_jimage((cvet_bytes){header, HEADER_SIZE}))
        return malformed(reading, "the file is no JDK image");
    self->is_big_endian = cvet_u4(header) == image_magic;
    uint32_t version = load_u4(self, header + VERSION_AT);
    if (version != VERSION_1_0 && version != VERSION_1_1)
        return malformed(reading,
                         cvet_format(reading->report->arena,
                                     "the image has the unknown version %" PRIu32 ".%" PRIu32,
                                     version >> 16, version & UINT16_MAX));
    self->slot_count = load_u4(self, header + SLOT_COUNT_AT);
    self->locations.size = load_u4(self, header + LOCATIONS_SIZE_AT);
    self->strings.size = load_u4(self, header + STRINGS_SIZE_AT);
    uint64_t size = 8ULL * self->slot_count + self->locations.size + self->strings.size;
    if (!cvet_file_holds(&self->file, HEADER_SIZE, size))
        return malformed(reading, "the image ends inside its index");
    if (self->slot_count > self->limits.archive_entries)
        return refuse(reading, "the image", CVET_LIMIT_archive_entries,
                      self->limits.archive_entries);
    if (size > self->limits.nested_bytes)
        return refuse(reading, "the image's index", CVET_LIMIT_nested_bytes,
                      self->limits.nested_bytes);

    cvet_bytes index;
    status = cvet_file_load(&self->file, HEADER_SIZE, (size_t)size, arena, reading, &index);
    if (status != CVET_OK)
        return status;
    self->redirects = index.data;
    self->slots = self->redirects + 4 * (size_t)self->slot_count;
    self->locations.data = self->slots + 4 * (size_t)self->slot_count;
    self->strings.data = self->locations.data + self->locations.size;
    self->data_start = HEADER_SIZE + size;
    return CVET_OK;
}

/* The hash table's order means nothing; that of the locations is the order of writing. A bitmap
 * sorts them faster than qsort. Returns their count, or SIZE_MAX for one out of range. */
static size_t sort_locations(image *self, uint64_t *is_used)
{
    for (size_t i = 0; i < self->slot_count; i++) {
        uint32_t offset = load_u4(self, self->slots + 4 * i);
        if (offset >= self->locations.size)
            return SIZE_MAX;
        is_used[offset / 64] |= 1ULL << offset % 64;
    }
    size_t count = 0;
    for (uint32_t word = 0; word <= self->locations.size / 64; word++)
        for (uint64_t bits = is_used[word]; bits; bits &= bits - 1)
            self->entries[count++] = word * 64 + (uint32_t)__builtin_ctzll(bits);
    return count;
}

/* /modules and /packages are directories of the jrt file system. */
static bool is_resource(const location *place)
{
    cvet_bytes module = place->strings[MODULE];
    return module.size > 0 && !cvet_equal(module, CVET_LITERAL("modules"))
           && !cvet_equal(module, CVET_LITERAL("packages"));
}

static bool is_descriptor(const location *place)
{
    return place->strings[PARENT].size == 0
           && cvet_equal(place->strings[BASE], CVET_LITERAL("module-info"))
           && cvet_equal(place->strings[EXTENSION], CVET_LITERAL("class"));
}

static bool spend(uint64_t *budget, uint64_t cost)
{
    return !__builtin_sub_overflow(*budget, cost, budget);
}

/* Entries may share strings and data, so the file's size bounds neither names nor contents. */
static cvet_status list_entries(image *self, cvet_arena *arena, cvet_reading *reading)
{
    self->entries = CVET_NEW(arena, uint32_t, self->slot_count);
    uint64_t *is_used = CVET_NEW_ZEROED(arena, uint64_t, self->locations.size / 64 + 1);
    if (!self->entries || !is_used)
        return CVET_NO_MEMORY;
    size_t count = sort_locations(self, is_used);
    cvet_limits left = self->limits;
    for (size_t i = 0; i < count; i++) {
        location place;
        cvet_bytes parts[NAME_PARTS];
        if (count == SIZE_MAX || !read_location(self, self->entries[i], &place))
            return malformed(reading, "the image's index has a malformed location");
        if (!spend(&left.nested_bytes, split_name(&place, parts)))
            return refuse(reading, "the image's list of names", CVET_LIMIT_nested_bytes,
                          self->limits.nested_bytes);
        if (!is_resource(&place))
            continue;
        if (!spend(&left.inflated_bytes, place.values[REAL_SIZE])
            || !spend(&left.inflated_bytes, place.values[STORED_SIZE]))
            return refuse(reading, "the image", CVET_LIMIT_inflated_bytes,
                          self->limits.inflated_bytes);
        if (is_descriptor(&place)
            && !CVET_APPEND(arena, &self->descriptors, self->source.entry_count))
            return CVET_NO_MEMORY;
        self->entries[self->source.entry_count++] = self->entries[i];
    }
    return CVET_OK;
}

cvet_status cvet_jimage_open(cvet_arena *arena, const cvet_file *file, const char *path,
                             const cvet_limits *limits, cvet_reading *reading, cvet_source **out)
{
    static const cvet_source_kind kind = {
        .entry_name = entry_name,
        .read = read_entry,
        .close = close_image,
    };
    *out = NULL;
    image *self = CVET_NEW(arena, image, 1);
    if (!self)
        return CVET_NO_MEMORY;
    *self = (image){
        .source = {.kind = &kind, .path = path},
        .file = cvet_file_closed_copy(file),
        .limits = cvet_limits_or_default(limits),
    };
    cvet_status status = cvet_file_reopen(&self->file, reading);
    if (status == CVET_OK)
        status = read_index(self, arena, reading);
    if (status == CVET_OK)
        status = list_entries(self, arena, reading);
    if (status == CVET_OK)
        *out = &self->source;
    else
        close_image(&self->source);
    return status;
}
