/* Deterministic, integer-only input generators and a checksum, shared by the drivers. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Stop with status 1 when a library call fails or a round trip does not match. */
#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            printf("failed: %s\n", #condition);                                                    \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

static uint32_t random_state = 2463534242u;

/* Reads a driver's arguments, [SEED [PERCENT]]. Seed 0 is the default input. Returns that
 * percentage of full_size, rounded up. */
static inline int configure(int argc, char **argv, int full_size)
{
    int percent = argc > 2 ? atoi(argv[2]) : 100;
    CHECK(argc <= 3 && percent >= 1 && percent <= 100);
    if (argc > 1)
        random_state += 2654435761u * (uint32_t)atoi(argv[1]);
    return (full_size * percent + 99) / 100;
}

/* The next 16 bits of a pseudo-random sequence. */
static inline uint32_t next_random(void)
{
    random_state = random_state * 1664525u + 1013904223u;
    return random_state >> 16;
}

/* FNV-1a. */
static inline unsigned checksum(const void *data, size_t size)
{
    const uint8_t *bytes = data;
    uint32_t hash = 2166136261u;
#pragma GCC unroll 8
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * 16777619u;
    return hash;
}

/* An English word; those early in the list are much more frequent. */
static inline const char *next_word(void)
{
    static const char *const words[128] = {
        "the",     "of",       "and",      "to",        "a",          "in",       "that",
        "is",      "was",      "it",       "for",       "with",       "as",       "on",
        "be",      "at",       "by",       "this",      "had",        "not",      "are",
        "but",     "from",     "or",       "have",      "an",         "they",     "which",
        "one",     "were",     "all",      "there",     "would",      "their",    "when",
        "will",    "more",     "about",    "into",      "than",       "them",     "only",
        "other",   "time",     "could",    "these",     "first",      "over",     "such",
        "even",    "most",     "made",     "after",     "also",       "many",     "before",
        "through", "years",    "where",    "much",      "should",     "because",  "people",
        "little",  "world",    "between",  "under",     "never",      "another",  "while",
        "against", "house",    "during",   "without",   "place",      "around",   "however",
        "small",   "found",    "thought",  "general",   "school",     "every",    "number",
        "water",   "public",   "system",   "enough",    "government", "night",    "point",
        "program", "business", "group",    "toward",    "young",      "social",   "present",
        "several", "national", "possible", "important", "early",      "interest", "country",
        "problem", "service",  "certain",  "question",  "family",     "history",  "morning",
        "river",   "market",   "window",   "journey",   "harbour",    "engine",   "measure",
        "village", "weather",  "library",  "kitchen",   "mountain",   "signal",   "evening",
        "bridge",  "quietly"};
    uint32_t r = next_random();
    return words[((r & 255) * (r >> 8)) >> 9];
}

/* Prose: sentences of varying length in which earlier phrases come back. No terminator. */
static inline void make_text(uint8_t *text, size_t size)
{
    size_t n = 0;
    while (n + 40 < size) {
        uint32_t r = next_random();
        if (n > 1024 && (r & 15) == 0) {
            const uint8_t *phrase = text + n - 32 - ((next_random() * (n - 32)) >> 16);
            for (uint32_t left = 12 + (r >> 12); left; left--)
                text[n++] = *phrase++;
        } else {
            for (const char *c = next_word(); *c; c++)
                text[n++] = *c;
        }
        if ((r & 0xf0) < 0x20)
            text[n++] = r & 0x10 ? '.' : ',';
        text[n++] = (r & 0xf00) ? ' ' : '\n';
    }
    while (n < size)
        text[n++] = '\n';
}

/* 8 kHz speech: pitch pulses or hiss through two formants, changing every 64 ms. */
static inline void make_speech(int16_t *pcm, size_t count)
{
    /* 2 r cos(2 pi f / 8000) in Q12, r = 0.95, for the first two formants of four vowels. */
    static const int32_t vowels[4][2] = {{6538, 5101}, {7608, -1757}, {7118, 977}, {7567, 6035}};
    const int32_t r_squared = 3697;
    int32_t a1 = 0, a2 = 0, b1 = 0, b2 = 0, phase = 0;
    for (size_t i = 0; i < count; i++) {
        size_t syllable = i >> 9;
        const int32_t *vowel = vowels[syllable & 3];
        int32_t hiss = (int32_t)(next_random() >> 8) - 128;
        int32_t source = (syllable & 7) == 5 ? hiss : hiss >> 4;
        if (--phase < 0) {
            phase = 56 + (syllable * 7 & 15) + (i >> 7 & 3);
            if ((syllable & 7) != 5 && (syllable & 7) != 7)
                source += 1500;
        }
        int32_t a = source + ((vowel[0] * a1 - r_squared * a2) >> 12);
        int32_t b = a + ((vowel[1] * b1 - r_squared * b2) >> 12);
        a2 = a1, a1 = a, b2 = b1, b1 = b;
        pcm[i] = b > 32767 ? 32767 : b < -32768 ? -32768 : b;
    }
}

/* An RGB landscape: graded sky, a shaded sun, a ragged horizon, textured ground, grain. */
static inline void make_photo(uint8_t *rgb, int width, int height)
{
    int texture = 0, sun_radius2 = height * height / 36;
    for (int y = 0; y < height; y++) {
        int shade = 96 * y / height;
        for (int x = 0; x < width; x++, rgb += 3) {
            int grain = next_random() & 63, dx = x - width / 4, dy = y - height / 4;
            int horizon = height / 2 + abs((x & 63) - 32) / 2 - abs((x & 15) - 8);
            texture = (3 * texture + grain) >> 2;
            grain >>= 4;
            if (y > horizon) {
                int light = texture + shade + ((x + 2 * y) & 16);
                rgb[0] = light, rgb[1] = 50 + light, rgb[2] = 10 + light / 2;
            } else if (dx * dx + dy * dy < sun_radius2) {
                rgb[0] = 250 + grain, rgb[1] = 220 - dy + grain, rgb[2] = 140 + grain;
            } else {
                rgb[0] = 80 + shade + grain, rgb[1] = 130 + shade + grain, rgb[2] = 230 + grain;
            }
        }
    }
}
