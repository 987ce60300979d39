/* Mbed TLS: protect 4 KiB records with SHA-256, AES-128-CBC and ChaCha20. */
#include <mbedtls/aes.h>
#include <mbedtls/chacha20.h>
#include <mbedtls/sha256.h>
#include <string.h>

#include "inputs.h"

enum { RECORD = 4096, RECORDS = 8, SIZE = RECORD * RECORDS };

static uint8_t text[SIZE], cipher[SIZE], plain[SIZE], digests[RECORDS][32];

int main(int argc, char **argv)
{
    int records = configure(argc, argv, RECORDS), size = records * RECORD;
    const uint8_t *key = digests[0];
    uint8_t encrypt_iv[16] = {1}, decrypt_iv[16] = {1}, nonce[12] = {2};
    mbedtls_aes_context aes;

    make_text(text, size);
    for (int i = 0; i < records; i++)
        CHECK(mbedtls_sha256_ret(text + i * RECORD, RECORD, digests[i], 0) == 0);
    printf("sha256 %08x\n", checksum(digests, sizeof digests));

    mbedtls_aes_init(&aes);
    CHECK(mbedtls_aes_setkey_enc(&aes, key, 128) == 0);
    for (int at = 0; at < size; at += RECORD)
        CHECK(mbedtls_aes_crypt_cbc(&aes, MBEDTLS_AES_ENCRYPT, RECORD, encrypt_iv, text + at,
                                    cipher + at) == 0);
    CHECK(mbedtls_aes_setkey_dec(&aes, key, 128) == 0);
    for (int at = 0; at < size; at += RECORD)
        CHECK(mbedtls_aes_crypt_cbc(&aes, MBEDTLS_AES_DECRYPT, RECORD, decrypt_iv, cipher + at,
                                    plain + at) == 0);
    mbedtls_aes_free(&aes);
    CHECK(memcmp(text, plain, size) == 0);
    printf("aes-cbc %08x\n", checksum(cipher, size));

    for (int at = 0; at < size; at += RECORD)
        CHECK(mbedtls_chacha20_crypt(key, nonce, at / 64, RECORD, text + at, cipher + at) == 0);
    printf("chacha20 %08x\n", checksum(cipher, size));
    return 0;
}
