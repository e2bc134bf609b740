#include "store/address.h"

#include <string.h>

#include <libpq-fe.h>

#include "base/escape.h"

const char *address_value(const struct address *address, const char *keyword)
{
    for (size_t i = 0; i < address->keywords.count; i++)
        if (text_equal(address->keywords.items[i], keyword))
            return address->values.items[i];
    return NULL;
}

static bool is_secret(const char *keyword)
{
    return text_ends_with(keyword, "password") || text_ends_with(keyword, "secret") ||
           text_starts_with(keyword, "scram_");
}

/* libpq takes a password with a raw "@" or "/" for a part of the host, port or database name. */
static bool holds_stray_password(const char *keyword, const char *value)
{
    if (is_secret(keyword))
        return false;
    if (text_equal(keyword, "port"))
        return value[strspn(value, "0123456789,")] != '\0';
    if ((text_equal(keyword, "host") && value[0] != '/') || text_equal(keyword, "dbname"))
        return strpbrk(value, "@=");
    return strstr(value, "password=");
}

static const char *public_url(struct arena *arena, const struct address *address)
{
    struct buf url = { 0 };
    char separator = '?';

    buf_add(&url, "postgresql:///");
    escape_url(&url, text_or(address_value(address, "dbname"), ""));
    for (size_t i = 0; i < address->keywords.count; i++) {
        const char *keyword = address->keywords.items[i];
        struct strings segments = text_split(arena, address->values.items[i], '/');

        if (is_secret(keyword) || text_equal(keyword, "dbname"))
            continue;
        buf_printf(&url, "%c%s=", separator, keyword);
        for (size_t s = 0; s < segments.count; s++) {
            buf_add(&url, s ? "/" : "");
            escape_url(&url, segments.items[s]);
        }
        separator = '&';
    }
    return buf_finish(&url, arena);
}

/* libpq keeps several servers as a list of hosts and a list of ports, or one port for all. */
static void add_servers(struct arena *arena, const char *host, const char *port, struct buf *text)
{
    struct strings hosts = text_split(arena, host, ',');
    struct strings ports = text_split(arena, text_or(port, ""), ',');

    for (size_t i = 0; i < hosts.count; i++) {
        const char *own = ports.items[i < ports.count ? i : 0];

        buf_printf(text, "%s%s%s%s", i ? " or " : " on ", hosts.items[i], *own ? ":" : "", own);
    }
}

static const char *describe(struct arena *arena, const struct address *address)
{
    const char *name = address_value(address, "dbname");
    const char *host = address_value(address, "host");
    const char *port = address_value(address, "port");
    const char *user = address_value(address, "user");
    struct buf text = { 0 };

    if (name)
        buf_printf(&text, "database \"%s\"", name);
    else
        buf_add(&text, "the default database");
    if (host)
        add_servers(arena, host, port, &text);
    if (user)
        buf_printf(&text, " as \"%s\"", user);
    return buf_finish(&text, arena);
}

bool address_parse(struct arena *arena, const char *text, struct address *out, struct error *err)
{
    /* libpq's own message would echo the text. */
    PQconninfoOption *options = PQconninfoParse(text, NULL);
    bool is_sound = options && text[strspn(text, " \t\r\n")] != '\0';

    *out = (struct address){ 0 };
    for (const PQconninfoOption *option = options; is_sound && option->keyword; option++) {
        if (text_is_empty(option->val))
            continue;
        is_sound = !holds_stray_password(option->keyword, option->val);
        strings_add(arena, &out->keywords, arena_strdup(arena, option->keyword));
        strings_add(arena, &out->values, arena_strdup(arena, option->val));
    }
    PQconninfoFree(options);
    if (!is_sound) {
        error_record(err, ERROR_CONFIG, "the database's URL is malformed");
        return error_hint(err, "write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any \"@\", "
                               "\"/\" or \"%%\" in the password percent-encoded, or \"local\"");
    }
    out->public_url = public_url(arena, out);
    out->description = describe(arena, out);
    return true;
}
