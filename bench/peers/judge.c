/* judge decides with Arb whether results contain the truth. A trial is

       OPERATION BITS N, then N times a ball and its place, then the result's state and ball.

   A place t stands for the point midpoint + radius * t/2^PLACE_BITS. The result must contain the value
   at these points, at their mirror images, and with 0 for each ball that contains it. The answer is a
   line with the verdict, and log2 of the result's radius over Arb's on the same balls at BITS. */
#include <math.h>
#include "wire.h"
#include "reference.h"

#define PLACE_BITS 20
#define MAX_ARGUMENTS 400

/* As in ../diff.go. A trial's verdict is the last in this order that any of its points has. */
enum verdict { CONTAINED, AT_AN_END, NO_REFERENCE, NOT_FINITE, MISS };
enum state { FINITE, UNBOUNDED, UNDEFINED };

static const struct operation *op;
static slong prec, n, places[MAX_ARGUMENTS];
static arb_ptr balls, points;
static arf_struct radii[MAX_ARGUMENTS];
static enum state state;
static arb_t result, truth;
static arf_t radius;

/* Returns the exact sign of |point - midpoint| + side * spread - radius, for the result. */
static int past_radius(const arf_t point, const mag_t spread, int side) {
    arf_struct terms[4];
    arf_t sum;
    arf_init(sum);
    arf_init_set_shallow(terms, point);
    arf_init_neg_shallow(terms + 1, arb_midref(result));
    if (arf_cmp(point, arb_midref(result)) < 0) {
        arf_init_neg_shallow(terms, point);
        arf_init_set_shallow(terms + 1, arb_midref(result));
    }
    arf_init_neg_shallow(terms + 2, radius);
    if (side > 0) arf_init_set_mag_shallow(terms + 3, spread);
    else arf_init_neg_mag_shallow(terms + 3, spread);
    arf_sum(sum, terms, 4, 30, ARF_RND_DOWN);
    int sign = arf_sgn(sum);
    arf_clear(sum);
    return sign;
}

/* Encloses the points at side (1 or -1) times their places. Side 0 prefers zeros. */
static void place(int side, slong work) {
    for (slong i = 0; i < n; i++) {
        arb_ptr p = points + i;
        arb_zero(p);
        if (side == 0 && arf_cmpabs(arb_midref(balls + i), radii + i) <= 0) continue;
        arf_mul_si(arb_midref(p), radii + i, side < 0 ? -places[i] : places[i], ARF_PREC_EXACT, ARF_RND_DOWN);
        arb_mul_2exp_si(p, p, -PLACE_BITS);
        arb_add_arf(p, p, arb_midref(balls + i), work + arb_bits(balls + i));
    }
}

static enum verdict judge(int side) {
    if (state == UNDEFINED) return NOT_FINITE;
    for (slong work = 2 * prec + 128, tries = 0; tries < 2; tries++, work = 2 * work + 1024) {
        place(side, work);
        if (op->outside && op->outside(points)) return MISS;
        if (state == UNBOUNDED) return NOT_FINITE;
        op->f(truth, points, n, work);
        if (!arb_is_finite(truth)) continue;
        if (past_radius(arb_midref(truth), arb_radref(truth), 1) <= 0) return CONTAINED;
        if (past_radius(arb_midref(truth), arb_radref(truth), -1) > 0) return MISS;
    }
    /* The truth's enclosure holds an end of the result, as 1 does for tanh of a large number. */
    mag_mul_2exp_si(arb_radref(truth), arb_radref(truth), 64);
    return arb_is_finite(truth) && mag_cmp(arb_radref(truth), arb_radref(result)) < 0 ? AT_AN_END : NO_REFERENCE;
}

/* Is NaN if neither ball is finite, and 0 if both are exact. */
static double log_ratio(void) {
    op->f(truth, balls, n, prec);
    if (!arb_is_finite(truth)) return state == FINITE ? -INFINITY : NAN;
    if (state != FINITE) return INFINITY;
    if (arb_is_exact(truth)) return arb_is_exact(result) ? 0 : INFINITY;
    if (arb_is_exact(result)) return -INFINITY;
    mag_ptr q = arb_radref(truth);
    mag_div(q, arb_radref(result), q);
    return fmpz_bits(MAG_EXPREF(q)) > 9 ? fmpz_sgn(MAG_EXPREF(q)) * INFINITY : log2(mag_get_d(q));
}

int main(void) {
    balls = _arb_vec_init(MAX_ARGUMENTS);
    points = _arb_vec_init(MAX_ARGUMENTS);
    for (slong i = 0; i < MAX_ARGUMENTS; i++) arf_init(radii + i);
    arb_init(result);
    arb_init(truth);
    arf_init(radius);
    for (char name[32]; scanf("%31s", name) == 1;) {
        for (op = operations; op->name && strcmp(op->name, name);) op++;
        prec = read_int();
        n = read_int();
        if (!op->name || n > MAX_ARGUMENTS) fail("unknown operation, or too many arguments");
        int wide = 0, zero = 0;
        for (slong i = 0; i < n; i++) {
            read_ball(balls + i, radii + i);
            places[i] = read_int();
            wide |= !arb_is_exact(balls + i);
            zero |= !arb_is_exact(balls + i) && arb_contains_zero(balls + i);
        }
        state = read_int();
        read_ball(result, radius);
        enum verdict at = judge(1), mirrored = wide ? judge(-1) : at, zeros = zero ? judge(0) : at;
        printf("%d %.4f\n", FLINT_MAX(at, FLINT_MAX(mirrored, zeros)), log_ratio());
    }
    return 0;
}
