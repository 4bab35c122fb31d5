# Reads throng.h, and writes a C program that prints each struct's size and each field's offset.
BEGIN { print "#include <stdio.h>\n#include <throng.h>\nint main(void) {" }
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
    for (i = 0; i < count; i++) printf "printf(\" %s@%%zu\", offsetof(%s, %s));\n", fields[i], name, fields[i]
    print "puts(\"\");"
}
END { print "}" }
