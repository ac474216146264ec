/* Balls as text, as in ../wire.go: "MAN EXP MAN EXP" for midpoint and radius, each MAN * 2^EXP
   with MAN in hexadecimal. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <flint/arb.h>

static inline void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(2);
}

static inline slong read_int(void) {
    long n;
    if (scanf("%ld", &n) != 1) fail("expected an integer");
    return n;
}

static inline void read_point(arf_t x) {
    static char digits[1 << 16];
    fmpz_t man;
    fmpz_init(man);
    if (scanf("%65535s", digits) != 1 || fmpz_set_str(man, digits, 16)) fail("expected a mantissa");
    arf_set_fmpz(x, man);
    arf_mul_2exp_si(x, x, read_int());
    fmpz_clear(man);
}

/* Reads a ball whose radius, which may have more bits than Arb's, is rounded up in x and exact in radius. */
static inline void read_ball(arb_t x, arf_t radius) {
    arf_t kept;
    arf_init(kept);
    read_point(arb_midref(x));
    read_point(radius);
    arf_get_mag_lower(arb_radref(x), radius);
    arf_set_mag(kept, arb_radref(x));
    if (!arf_equal(kept, radius)) arf_get_mag(arb_radref(x), radius);
    arf_clear(kept);
}

static inline void write_point(const arf_t x, char end) {
    fmpz_t man, exp;
    fmpz_init(man);
    fmpz_init(exp);
    arf_get_fmpz_2exp(man, exp, x);
    char *digits = fmpz_get_str(NULL, 16, man);
    printf("%s %ld%c", digits, (long) fmpz_get_si(exp), end);
    flint_free(digits);
    fmpz_clear(man);
    fmpz_clear(exp);
}

static inline void write_ball(const arb_t x) {
    if (!arb_is_finite(x)) fail("a result is not finite");
    arf_t radius;
    arf_init(radius);
    arf_set_mag(radius, arb_radref(x));
    write_point(arb_midref(x), ' ');
    write_point(radius, '\n');
    arf_clear(radius);
}
