/* Puts the C library's tanhf under test:
 *
 *     cc -O2 -o tanhf tanhf.c -lm
 *     verify ulp tanh --type float32 --exec ./tanhf --max-ulp 3
 *
 * Floats come and go as raw little-endian bytes, one result for each input. This
 * program takes the machine to be little-endian. On Windows, first put both streams
 * into binary mode with _setmode.
 */
#include <math.h>
#include <stdio.h>

int main(void) {
    static float block[4096];
    size_t n;
    while ((n = fread(block, sizeof *block, sizeof block / sizeof *block, stdin)) > 0) {
        for (size_t i = 0; i < n; i++)
            block[i] = tanhf(block[i]);
        if (fwrite(block, sizeof *block, n, stdout) != n)
            return 1;
    }
    return ferror(stdin) || fflush(stdout) != 0;
}
