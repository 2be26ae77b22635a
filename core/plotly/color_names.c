#include "plotly/color_names.h"

#include <stdlib.h>
#include <strings.h>

typedef struct NamedColor {
    const char *name;
    uint32_t rgb;
} NamedColor;

/* In order, for bsearch. */
/* clang-format off */
static const NamedColor NAMES[] = {
    {"aliceblue", 0xF0F8FF}, {"antiquewhite", 0xFAEBD7}, {"aqua", 0x00FFFF},
    {"aquamarine", 0x7FFFD4}, {"azure", 0xF0FFFF}, {"beige", 0xF5F5DC}, {"bisque", 0xFFE4C4},
    {"black", 0x000000}, {"blanchedalmond", 0xFFEBCD}, {"blue", 0x0000FF}, {"blueviolet", 0x8A2BE2},
    {"brown", 0xA52A2A}, {"burlywood", 0xDEB887}, {"cadetblue", 0x5F9EA0}, {"chartreuse", 0x7FFF00},
    {"chocolate", 0xD2691E}, {"coral", 0xFF7F50}, {"cornflowerblue", 0x6495ED},
    {"cornsilk", 0xFFF8DC}, {"crimson", 0xDC143C}, {"cyan", 0x00FFFF}, {"darkblue", 0x00008B},
    {"darkcyan", 0x008B8B}, {"darkgoldenrod", 0xB8860B}, {"darkgray", 0xA9A9A9},
    {"darkgreen", 0x006400}, {"darkgrey", 0xA9A9A9}, {"darkkhaki", 0xBDB76B},
    {"darkmagenta", 0x8B008B}, {"darkolivegreen", 0x556B2F}, {"darkorange", 0xFF8C00},
    {"darkorchid", 0x9932CC}, {"darkred", 0x8B0000}, {"darksalmon", 0xE9967A},
    {"darkseagreen", 0x8FBC8F}, {"darkslateblue", 0x483D8B}, {"darkslategray", 0x2F4F4F},
    {"darkslategrey", 0x2F4F4F}, {"darkturquoise", 0x00CED1}, {"darkviolet", 0x9400D3},
    {"deeppink", 0xFF1493}, {"deepskyblue", 0x00BFFF}, {"dimgray", 0x696969}, {"dimgrey", 0x696969},
    {"dodgerblue", 0x1E90FF}, {"firebrick", 0xB22222}, {"floralwhite", 0xFFFAF0},
    {"forestgreen", 0x228B22}, {"fuchsia", 0xFF00FF}, {"gainsboro", 0xDCDCDC},
    {"ghostwhite", 0xF8F8FF}, {"gold", 0xFFD700}, {"goldenrod", 0xDAA520}, {"gray", 0x808080},
    {"green", 0x008000}, {"greenyellow", 0xADFF2F}, {"grey", 0x808080}, {"honeydew", 0xF0FFF0},
    {"hotpink", 0xFF69B4}, {"indianred", 0xCD5C5C}, {"indigo", 0x4B0082}, {"ivory", 0xFFFFF0},
    {"khaki", 0xF0E68C}, {"lavender", 0xE6E6FA}, {"lavenderblush", 0xFFF0F5},
    {"lawngreen", 0x7CFC00}, {"lemonchiffon", 0xFFFACD}, {"lightblue", 0xADD8E6},
    {"lightcoral", 0xF08080}, {"lightcyan", 0xE0FFFF}, {"lightgoldenrodyellow", 0xFAFAD2},
    {"lightgray", 0xD3D3D3}, {"lightgreen", 0x90EE90}, {"lightgrey", 0xD3D3D3},
    {"lightpink", 0xFFB6C1}, {"lightsalmon", 0xFFA07A}, {"lightseagreen", 0x20B2AA},
    {"lightskyblue", 0x87CEFA}, {"lightslategray", 0x778899}, {"lightslategrey", 0x778899},
    {"lightsteelblue", 0xB0C4DE}, {"lightyellow", 0xFFFFE0}, {"lime", 0x00FF00},
    {"limegreen", 0x32CD32}, {"linen", 0xFAF0E6}, {"magenta", 0xFF00FF}, {"maroon", 0x800000},
    {"mediumaquamarine", 0x66CDAA}, {"mediumblue", 0x0000CD}, {"mediumorchid", 0xBA55D3},
    {"mediumpurple", 0x9370DB}, {"mediumseagreen", 0x3CB371}, {"mediumslateblue", 0x7B68EE},
    {"mediumspringgreen", 0x00FA9A}, {"mediumturquoise", 0x48D1CC}, {"mediumvioletred", 0xC71585},
    {"midnightblue", 0x191970}, {"mintcream", 0xF5FFFA}, {"mistyrose", 0xFFE4E1},
    {"moccasin", 0xFFE4B5}, {"navajowhite", 0xFFDEAD}, {"navy", 0x000080}, {"oldlace", 0xFDF5E6},
    {"olive", 0x808000}, {"olivedrab", 0x6B8E23}, {"orange", 0xFFA500}, {"orangered", 0xFF4500},
    {"orchid", 0xDA70D6}, {"palegoldenrod", 0xEEE8AA}, {"palegreen", 0x98FB98},
    {"paleturquoise", 0xAFEEEE}, {"palevioletred", 0xDB7093}, {"papayawhip", 0xFFEFD5},
    {"peachpuff", 0xFFDAB9}, {"peru", 0xCD853F}, {"pink", 0xFFC0CB}, {"plum", 0xDDA0DD},
    {"powderblue", 0xB0E0E6}, {"purple", 0x800080}, {"rebeccapurple", 0x663399}, {"red", 0xFF0000},
    {"rosybrown", 0xBC8F8F}, {"royalblue", 0x4169E1}, {"saddlebrown", 0x8B4513},
    {"salmon", 0xFA8072}, {"sandybrown", 0xF4A460}, {"seagreen", 0x2E8B57}, {"seashell", 0xFFF5EE},
    {"sienna", 0xA0522D}, {"silver", 0xC0C0C0}, {"skyblue", 0x87CEEB}, {"slateblue", 0x6A5ACD},
    {"slategray", 0x708090}, {"slategrey", 0x708090}, {"snow", 0xFFFAFA}, {"springgreen", 0x00FF7F},
    {"steelblue", 0x4682B4}, {"tan", 0xD2B48C}, {"teal", 0x008080}, {"thistle", 0xD8BFD8},
    {"tomato", 0xFF6347}, {"turquoise", 0x40E0D0}, {"violet", 0xEE82EE}, {"wheat", 0xF5DEB3},
    {"white", 0xFFFFFF}, {"whitesmoke", 0xF5F5F5}, {"yellow", 0xFFFF00}, {"yellowgreen", 0x9ACD32}
};
/* clang-format on */

static int compare_name(const void *name, const void *entry)
{
    return strcasecmp(name, ((const NamedColor *)entry)->name);
}

bool fig_color_named(const char *name, uint32_t *rgb)
{
    const NamedColor *found = bsearch(name, NAMES, PR_COUNT(NAMES), sizeof *NAMES, compare_name);
    *rgb = found != NULL ? found->rgb : 0;
    return found != NULL;
}

static const struct {
    const char *name;
    const char *stops;
} SCALES[] = {
    {"Greys", "0 000000 1 ffffff"},
    {"YlGnBu", "0 081d58 .125 253494 .25 225ea8 .375 1d91c0 .5 41b6c4 .625 7fcdbb .75 c7e9b4 "
               ".875 edf8d9 1 ffffd9"},
    {"Greens", "0 00441b .125 006d2c .25 238b45 .375 41ab5d .5 74c476 .625 a1d99b .75 c7e9c0 "
               ".875 e5f5e0 1 f7fcf5"},
    {"YlOrRd", "0 800026 .125 bd0026 .25 e31a1c .375 fc4e2a .5 fd8d3c .625 feb24c .75 fed976 "
               ".875 ffeda0 1 ffffcc"},
    {"Bluered", "0 0000ff 1 ff0000"},
    {"RdBu", "0 050aac .35 6a89f7 .5 bebebe .6 dcaa84 .7 e6915a 1 b20a1c"},
    {"Reds", "0 dcdcdc .2 f5c39d .4 f5a069 1 b20a1c"},
    {"Blues", "0 050aac .35 283cbe .5 4664f5 .6 5a78f5 .7 6a89f7 1 dcdcdc"},
    {"Picnic", "0 0000ff .1 3399ff .2 66ccff .3 99ccff .4 ccccff .5 ffffff .6 ffccff .7 ff99ff "
               ".8 ff66cc .9 ff6666 1 ff0000"},
    {"Rainbow", "0 96005a .125 0000c8 .25 0019ff .375 0098ff .5 2cff96 .625 97ff00 .75 ffea00 "
                ".875 ff6f00 1 ff0000"},
    {"Portland", "0 0c3383 .25 0a88ba .5 f2d338 .75 f28f38 1 d91e1e"},
    {"Jet", "0 000083 .125 003caa .375 05ffff .625 ffff00 .875 fa0000 1 800000"},
    {"Hot", "0 000000 .3 e60000 .6 ffd200 1 ffffff"},
    {"Blackbody", "0 000000 .2 e60000 .4 e6d200 .7 ffffff 1 a0c8ff"},
    {"Earth", "0 000082 .1 00b4b4 .2 28d228 .4 e6e632 .6 784614 1 ffffff"},
    {"Electric", "0 000000 .15 1e0064 .4 780064 .6 a05a00 .8 e6c800 1 fffadc"},
    {"Viridis", "0 440154 .063 48186a .125 472d7b .188 424086 .251 3b528b .314 33638d .376 2c728e "
                ".439 26828e .502 21918c .565 1fa088 .627 28ae80 .69 3fbc73 .753 5ec962 "
                ".816 84d44b .878 addc30 .941 d8e219 1 fde725"},
    {"Cividis", "0 00204c .059 002a66 .118 00346e .176 273f6c .235 3c4a6b .294 4c556b .353 5b5f6d "
                ".412 686a70 .471 757575 .529 838178 .588 928c78 .647 a19876 .706 b0a572 "
                ".765 c0b16d .824 d1bf66 .882 e1cc5c .941 f3db4f 1 ffe945"},
};

const char *fig_scale_named(const char *name)
{
    for (size_t i = 0; name != NULL && i < PR_COUNT(SCALES); i++) {
        if (strcmp(SCALES[i].name, name) == 0) {
            return SCALES[i].stops;
        }
    }
    return NULL;
}
