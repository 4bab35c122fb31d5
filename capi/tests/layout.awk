# Reads throng.h, and writes a C program that prints each constant's value, each struct's size, and
# each field's offset and size.
function constant(name) { printf "printf(\"%s = %%lld\\n\", (long long)%s);\n", name, name }

BEGIN { print "#include <stdio.h>\n#include <throng.h>\nint main(void) {" }
/^#define THRONG_[A-Z_]* / { constant($2) }
/^    THRONG_/ { sub(/,/, "", $1); constant($1) }
/^typedef struct/ { count = 0; inside = 1 }
inside && /^    [^\/].*;$/ {
    field = $0
    sub(/(\)\(|\[|;).*/, "", field)
    sub(/.*[ *]/, "", field)
    if (field != "reserved") fields[count++] = field
}
inside && /^}/ {
    inside = 0
    name = $2
    sub(/;/, "", name)
    printf "printf(\"%s %%zu:\", sizeof(%s));\n", name, name
    for (i = 0; i < count; i++) {
        printf "printf(\" %s@%%zu+%%zu\", offsetof(%s, %s), sizeof((%s *)0)->%s);\n", fields[i], name, fields[i], name, fields[i]
    }
    print "puts(\"\");"
}
END { print "}" }
