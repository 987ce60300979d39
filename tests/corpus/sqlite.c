/* SQLite: fill a database in memory from SQL text, index it, then query and update it. */
#include <sqlite3.h>
#include <string.h>

#include "inputs.h"

enum { ORDERS = 300 };

static unsigned digest, rows;

/* A static program loads no extensions. */
void *__wrap_dlopen(const char *path, int flags)
{
    (void)path;
    (void)flags;
    return NULL;
}

static int add_row(void *unused, int count, char **values, char **names)
{
    (void)unused;
    (void)names;
    for (int i = 0; i < count; i++)
        digest = digest * 31 + (values[i] ? checksum(values[i], strlen(values[i])) : 0);
    rows++;
    return 0;
}

static void execute(sqlite3 *database, char *statement)
{
    CHECK(statement && sqlite3_exec(database, statement, add_row, NULL, NULL) == SQLITE_OK);
    sqlite3_free(statement);
}

int main(int argc, char **argv)
{
    int orders = configure(argc, argv, ORDERS);
    sqlite3 *database;
    CHECK(sqlite3_open(":memory:", &database) == SQLITE_OK);
    execute(database, sqlite3_mprintf("CREATE TABLE orders(id INTEGER PRIMARY KEY, customer TEXT, "
                                      "item TEXT, amount INTEGER);"
                                      "CREATE INDEX by_customer ON orders(customer)"));
    for (int id = 0; id < orders; id++) {
        const char *customer = next_word();
        const char *item = next_word();
        execute(database, sqlite3_mprintf("INSERT INTO orders VALUES(%d, %Q, '%q of %q', %d)", id,
                                          customer, item, customer, (int)next_random() % 1000));
    }
    for (int query = 0; query < orders / 6; query++) {
        const char *customer = next_word();
        execute(database, sqlite3_mprintf(
                              "SELECT item, count(*), sum(amount) FROM orders WHERE customer = %Q "
                              "GROUP BY item ORDER BY 3 DESC, 1 LIMIT 5;"
                              "UPDATE orders SET item = upper(item) WHERE id = %d",
                              customer, (int)next_random() % orders));
    }
    printf("query %u rows %08x\n", rows, digest);
    CHECK(sqlite3_close(database) == SQLITE_OK);
    return 0;
}
