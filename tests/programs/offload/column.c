/* Updates the columns of a table whose rows are so wide that a column shares a few cache sets. */
enum { SIDE = 256 };

unsigned table[SIDE * SIDE];

__attribute__((noipa)) void mark(unsigned *column)
{
    for (int row = 0; row < SIDE; row++)
        column[row * SIDE] |= 1;
}

int main(void)
{
    for (int column = 0; column < SIDE / 8; column++)
        mark(table + column);
    return table[SIDE] != 1;
}
