#include <flint/arb.h>

/* Given g[0] = tanh z, sets g[1..order] to the later Taylor coefficients at z. From y' = 1 - y^2,
   n g[n] = [n = 1] - sum of g[i] g[n-1-i], in which each product but the middle one occurs twice. */
static inline void tanh_recurrence(arb_ptr g, slong order, slong prec) {
    for (slong n = 1; n <= order; n++) {
        arb_dot(g + n, NULL, 0, g, 1, g + n - 1, -1, n / 2, prec);
        arb_mul_2exp_si(g + n, g + n, 1);
        if (n & 1) arb_addmul(g + n, g + n / 2, g + n / 2, prec);
        if (n == 1) arb_sub_ui(g + n, g + n, 1, prec);
        arb_div_si(g + n, g + n, -n, prec);
    }
}
