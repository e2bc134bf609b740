#include "ingester/project_file.h"

#include <string.h>

#include <expat.h>

#include "base/buf.h"
#include "base/decode.h"
#include "base/json.h"
#include "base/map.h"

struct search {
    struct arena *arena;
    const char *package;
    bool is_in_reference;
    const char *version;
    struct buf text;
    /* Every element's text by its name, among them the properties that a version may refer to. */
    struct map elements;
    struct strings texts;
};

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (text_equal_fold(attributes[0], name))
            return attributes[1];
    return NULL;
}

static void start_element(void *data, const char *name, const char **attributes)
{
    struct search *search = data;
    const char *id = text_or(attribute(attributes, "Include"), attribute(attributes, "Update"));

    buf_set_length(&search->text, 0);
    if (!text_starts_with(name, "Package") || !id)
        return;
    search->is_in_reference = text_equal_fold(id, search->package);
    if (search->is_in_reference && !search->version)
        search->version = arena_strdup(search->arena, attribute(attributes, "Version"));
}

static void add_text(void *data, const char *text, int length)
{
    buf_add_bytes(&((struct search *)data)->text, text, (size_t)length);
}

static void end_element(void *data, const char *name)
{
    struct search *search = data;
    const char *text = text_trim(search->arena, buf_text(&search->text));

    if (search->is_in_reference && !search->version && text_equal(name, "Version"))
        search->version = text;
    if (text_starts_with(name, "Package"))
        search->is_in_reference = false;
    map_put(search->arena, &search->elements, arena_printf(search->arena, "$(%s)", name),
            search->texts.count);
    strings_add(search->arena, &search->texts, text);
    buf_set_length(&search->text, 0);
}

static bool search_xml(struct search *search, const struct bytes *bytes, struct error *err)
{
    XML_Parser parser = XML_ParserCreate("UTF-8");
    size_t property;

    if (!parser)
        return error_set(err, ERROR_INPUT, "out of memory");
    XML_SetUserData(parser, search);
    XML_SetElementHandler(parser, start_element, end_element);
    XML_SetCharacterDataHandler(parser, add_text);

    bool ok = XML_Parse(parser, bytes->data, (int)bytes->size, true) == XML_STATUS_OK ||
              error_set(err, ERROR_INPUT, "line %lu: %s", XML_GetCurrentLineNumber(parser),
                        XML_ErrorString(XML_GetErrorCode(parser)));

    XML_ParserFree(parser);
    buf_release(&search->text);
    if (search->version && map_get(&search->elements, search->version, &property))
        search->version = search->texts.items[property];
    return ok;
}

static bool search_json(struct search *search, const struct bytes *bytes, struct error *err)
{
    const cJSON *root;

    if (!json_parse(search->arena, bytes->data, bytes->size, &root, err))
        return false;
    search->version = text_or(json_string(json_object(root, "dependencies"), search->package),
                              json_string(json_object(root, "devDependencies"), search->package));
    if (text_equal(json_string(root, "name"), search->package))
        search->version = json_string(root, "version");
    return true;
}

bool project_file_version(struct arena *arena, const char *path, const char *package,
                          const char **version, struct error *err)
{
    struct search search = { .arena = arena, .package = package };
    struct bytes bytes;

    if (!file_read(arena, path, &bytes, err))
        return false;
    if (!decode_text(arena, &bytes, err) ||
        !(text_ends_with(path, ".json") ? search_json : search_xml)(&search, &bytes, err))
        return error_wrap(err, "could not read \"%s\"", path);
    *version = search.version;
    return *version || error_set(err, ERROR_INPUT, "\"%s\" gives none", path);
}
