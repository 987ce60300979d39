/* Unicorn 2.0.1 never frees the bitmap that it makes of a page with both code and data in it. */

const char *__lsan_default_suppressions(void)
{
    return "leak:tb_invalidate_phys_page_fast";
}
