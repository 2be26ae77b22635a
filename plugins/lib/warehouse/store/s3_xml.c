#include "lib/warehouse/store/s3_xml.h"

#include <expat.h>
#include <limits.h>
#include <stdlib.h>

typedef struct Reader {
    XML_Parser parser;
    Xml xml;
    PrBuffer text;
} Reader;

static void on_start(void *data, const char *name, const char **attributes)
{
    (void)name;
    (void)attributes;
    ((Reader *)data)->text.size = 0;
}

static void on_text(void *data, const char *text, int size)
{
    Reader *reader = data;
    pr_append(&reader->text, (PrText){text, (size_t)size});
}

static void on_end(void *data, const char *name)
{
    Reader *reader = data;
    Xml *xml = &reader->xml;
    XmlElement element = {pr_intern_path(pr_text_of(name)), pr_buffer_intern(&reader->text)};
    xml->items = pr_array_append(xml->items, xml->count, sizeof element);
    xml->items[xml->count++] = element;
}

static void on_doctype_end(void *data)
{
    XML_StopParser(((Reader *)data)->parser, XML_FALSE);
}

Xml xml_parse(PrText body)
{
    /* Amazon sends blanks first, to keep a slow request alive. */
    body = pr_text_trim(body);
    Reader reader = {.parser = XML_ParserCreate(NULL)};
    if (reader.parser == NULL) {
        return reader.xml;
    }
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetEndDoctypeDeclHandler(reader.parser, on_doctype_end);
    if (body.size > INT_MAX ||
        XML_Parse(reader.parser, body.data, (int)body.size, XML_TRUE) != XML_STATUS_OK) {
        reader.xml.count = 0;
    }
    XML_ParserFree(reader.parser);
    free(reader.text.data);
    return reader.xml;
}

const char *xml_text(Xml xml, const char *name)
{
    for (size_t i = 0; i < xml.count; i++) {
        if (same(xml.items[i].name, name)) {
            return xml.items[i].text;
        }
    }
    return NULL;
}
