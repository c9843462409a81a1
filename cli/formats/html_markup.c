#include "cli/formats/html_markup.h"

#include <stdarg.h>

static void put_escaped(cvet_output *out, const char *text)
{
    while (text && *text) {
        size_t plain = strcspn(text, "&<>\"'");
        cvet_put_text(out, (cvet_bytes){(const uint8_t *)text, plain});
        text += plain;
        if (*text)
            cvet_print(out, "&#%d;", *text++);
    }
}

void cvet_put_markup(cvet_output *out, const char *markup, ...)
{
    va_list arguments;
    va_start(arguments, markup);
    for (const char *mark; (mark = strchr(markup, '%')); markup = mark + (mark[1] == 's' ? 2 : 3)) {
        cvet_put_raw(out, (cvet_bytes){(const uint8_t *)markup, (size_t)(mark - markup)});
        if (mark[1] == 's')
            put_escaped(out, va_arg(arguments, const char *));
        else
            cvet_put_number(out, (int64_t)va_arg(arguments, size_t), 0);
    }
    va_end(arguments);
    cvet_put(out, markup);
}

const char *cvet_short_source(const char *source)
{
    const char *slash = strrchr(source, '/');
    return slash && slash[1] ? slash + 1 : source;
}

const char cvet_page_style[] =
    ":root{color-scheme:light "
    "dark;--page:#f6f7f9;--card:#fff;--ink:#1c2330;--soft:#5c6778;--line:#d5dae2}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#14171c;--card:#1d222a;--ink:#e4e8ee;--soft:#"
    "9aa5b5;--line:#39424f}}\n"
    ".error,.different_api{--tone:#d6403a}.warning,.different_code{--tone:#c27c0e}\n"
    ".note,.not_compared{--tone:#4a7fd4}.identical{--tone:#7f8b9c}\n"
    "body{margin:0 "
    "auto;padding:24px;max-width:1100px;background:var(--page);color:var(--ink);font:15px/1.5 "
    "system-ui,sans-serif;overflow-wrap:anywhere}\n"
    "h1{margin:0;font-size:26px}h2{margin:32px 0 "
    "10px;font-size:19px}h3{margin:0;font-size:15px}h4{margin:12px 0 2px}\n"
    "small,.lead{color:var(--soft);font-weight:400}code{font:13px ui-monospace,monospace}\n"
    ".tiles{display:flex;flex-wrap:wrap;gap:12px;margin:16px 0}\n"
    ".tiles div,.loader,details,figure{background:var(--card);border:1px solid "
    "var(--line);border-radius:8px}\n"
    ".tiles div{padding:10px 18px;min-width:110px}.tiles "
    "b{display:block;font-size:26px;color:var(--tone)}\n"
    ".loader{padding:10px 14px;flex:1 1 230px;position:relative}\n"
    ".tier{display:flex;flex-wrap:wrap;gap:10px;margin-left:14px;padding:14px 0 0 "
    "22px;border-left:2px solid var(--line)}\n"
    ".tier>.loader:first-child{flex-basis:70vw}.tier "
    ".tier{flex-basis:70vw;flex-grow:1;padding-top:14px;margin-top:-10px}\n"
    ".tier>.loader:first-child:before{content:'';position:absolute;left:-23px;top:21px;width:22px;"
    "border-top:2px solid var(--line)}\n"
    ".jars{display:flex;flex-wrap:wrap;gap:4px;margin:6px 0 "
    "0;padding:0;list-style:none;max-height:190px;overflow:auto}\n"
    ".jars li{padding:0 7px;border:1px solid "
    "var(--tone,var(--line));border-radius:5px;font-size:12px;color:var(--tone,var(--soft))}\n"
    "figure{margin:14px 0;padding:10px}svg{display:block;font-size:12px;fill:var(--ink)}\n"
    "svg path{fill:none;stroke:var(--tone);opacity:.7}svg path:hover{opacity:1}\n"
    ".filters{position:sticky;top:0;z-index:1;display:flex;flex-wrap:wrap;gap:8px "
    "14px;align-items:center;margin-top:24px;padding:10px 0;background:var(--page)}\n"
    ".filters input{accent-color:var(--tone);font:inherit}#search{flex:1 1 220px;padding:6px "
    "10px}\n"
    "details{margin:6px 0;border-left:4px solid var(--tone)}summary{padding:8px "
    "12px;cursor:pointer}\n"
    "details>div{padding:0 16px 12px}details ul,details ol{margin:4px 0;padding-left:24px}\n"
    ".tag{margin-right:6px;color:var(--tone);font-weight:600;white-space:nowrap}\n";
