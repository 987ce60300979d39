/* Uses what both Linux and semihosting give: arguments, standard input, a file, the heap, floating
 * point and an exit status. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "abort") == 0)
        abort();
    for (int i = 0; i < argc; i++)
        printf("[%s]", argv[i]);

    char *line = malloc(1 << 20);
    FILE *file = fopen("notes.txt", "w+");
    if (!line || !file || !fgets(line, 100, stdin))
        return 1;
    fprintf(file, "read %s", line);
    fseek(file, 2, SEEK_SET);
    printf(" %s", fgets(line, 100, file));
    fclose(file);
    printf("%.3f\n", argc / 8.0);
    fputs("done\n", stderr);
    return 42;
}
