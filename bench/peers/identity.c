/* identity FILE BITS takes one SGD step of 0.01 on a tanh classifier's cross-entropy. It prints the
   change in each output twice: from two forward passes, then from the nested Taylor series.

   FILE holds int32s (rows, layers, the widths), then float32s: each layer's weights, outputs by
   inputs, and bias, and then each row's inputs and label. */
#include <math.h>
#include <stdint.h>
#include <flint/arb_mat.h>
#include "wire.h"
#include "tanh_series.h"

typedef arb_mat_struct *matrix;

static slong prec;

static matrix zeros(slong rows, slong cols) {
    matrix m = flint_malloc(sizeof *m);
    arb_mat_init(m, rows, cols);
    return m;
}

static void drop(matrix m) {
    arb_mat_clear(m);
    flint_free(m);
}

static slong size(matrix m) { return m->r * m->c; }

static matrix transposed(matrix m) {
    matrix t = zeros(m->c, m->r);
    arb_mat_transpose(t, m);
    return t;
}

static matrix product(matrix a, matrix b) {
    matrix m = zeros(a->r, b->c);
    arb_mat_mul(m, a, b, prec);
    return m;
}

struct layer {
    matrix weights; /* inputs by outputs */
    arb_ptr bias;
};

static matrix apply(struct layer l, matrix x, int hidden) {
    matrix m = product(x, l.weights);
    for (slong i = 0; i < size(m); i++) {
        arb_ptr v = m->entries + i;
        arb_add(v, v, l.bias + i % m->c, prec);
        if (hidden) arb_tanh(v, v, prec);
    }
    return m;
}

/* Returns -0.01 times the gradient of the mean loss in the outputs: (onehot - softmax)/(100 rows). */
static matrix descent(matrix f, const int *labels) {
    matrix m = zeros(f->r, f->c);
    arb_t total;
    arb_init(total);
    for (slong r = 0; r < f->r; r++) {
        arb_ptr row = arb_mat_entry(m, r, 0);
        arb_zero(total);
        for (slong c = 0; c < f->c; c++) {
            arb_exp(row + c, arb_mat_entry(f, r, c), prec);
            arb_add(total, total, row + c, prec);
        }
        arb_sub(row + labels[r], row + labels[r], total, prec);
        arb_mul_si(total, total, -100 * f->r, prec);
        _arb_vec_scalar_div(row, row, f->c, total, prec);
    }
    arb_clear(total);
    return m;
}

/* Returns a layer's step, from its input x and the descent in its pre-activations. */
static struct layer step_of(matrix x, matrix down) {
    matrix t = transposed(x);
    struct layer step = {product(t, down), _arb_vec_init(down->c)};
    for (slong r = 0; r < down->r; r++) _arb_vec_add(step.bias, step.bias, arb_mat_entry(down, r, 0), down->c, prec);
    drop(t);
    return step;
}

/* Carries the descent back through l and the tanh that gave x, and frees the old one. */
static matrix carry_back(matrix down, struct layer l, matrix x) {
    matrix t = transposed(l.weights), m = product(down, t);
    arb_t slope;
    arb_init(slope);
    for (slong i = 0; i < size(m); i++) {
        arb_one(slope);
        arb_submul(slope, x->entries + i, x->entries + i, prec);
        arb_mul(m->entries + i, m->entries + i, slope, prec);
    }
    arb_clear(slope);
    drop(t);
    drop(down);
    return m;
}

/* Replaces d by the sum of g[l] d^l over l >= 1, given g[0]. As |g[l]| <= (3/2)^(1-l), the terms after
   order n add up to at most (3/2) q^(n+1)/(1 - q) <= 3 q^(n+1), where q = |d|/(3/2) <= 1/2. */
static void increment(arb_t d, arb_ptr g) {
    mag_t q;
    mag_init(q);
    arb_get_mag(q, d);
    mag_mul_2exp_si(q, q, 1);
    mag_div_ui(q, q, 3);
    if (mag_cmp_2exp_si(q, -1) > 0) fail("the step is too large for the series");
    slong order = mag_is_zero(q) ? 1 : 1 + (slong) (prec / -log2(mag_get_d(q)));
    tanh_recurrence(g, order, prec);
    for (slong l = order; l > 1; l--) arb_addmul(g + l - 1, g + l, d, prec);
    arb_mul(d, g + 1, d, prec);
    mag_pow_ui(q, q, order + 1);
    mag_mul_ui(q, q, 3);
    arb_add_error_mag(d, q);
    mag_clear(q);
}

static void *read_words(FILE *file, size_t count) {
    void *words = flint_malloc(4 * count);
    if (fread(words, 4, count, file) != count) fail("the input is too short");
    return words;
}

static struct layer read_layer(FILE *file, slong in, slong out) {
    struct layer l = {zeros(in, out), _arb_vec_init(out)};
    float *v = read_words(file, (in + 1) * out);
    for (slong i = 0; i < in * out; i++) arb_set_d(arb_mat_entry(l.weights, i % in, i / in), v[i]);
    for (slong i = 0; i < out; i++) arb_set_d(l.bias + i, v[in * out + i]);
    flint_free(v);
    return l;
}

int main(int argc, char **argv) {
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!file) fail("usage: identity FILE BITS");
    prec = atol(argv[2]);
    int32_t *counts = read_words(file, 2), rows = counts[0], depth = counts[1], *widths = read_words(file, depth + 1);
    struct layer layers[depth], steps[depth];
    matrix x[depth + 1];
    for (int j = 0; j < depth; j++) layers[j] = read_layer(file, widths[j], widths[j + 1]);
    int *labels = flint_malloc(rows * sizeof *labels);
    x[0] = zeros(rows, widths[0]);
    for (slong r = 0; r < rows; r++) {
        float *v = read_words(file, widths[0] + 1);
        for (slong c = 0; c < widths[0]; c++) arb_set_d(arb_mat_entry(x[0], r, c), v[c]);
        labels[r] = v[widths[0]];
        flint_free(v);
    }

    for (int j = 0; j < depth; j++) x[j + 1] = apply(layers[j], x[j], j + 1 < depth);
    matrix down = descent(x[depth], labels);
    for (int j = depth; j--;) {
        steps[j] = step_of(x[j], down);
        if (j) down = carry_back(down, layers[j], x[j]);
    }

    matrix moved = x[0], change = NULL;
    arb_ptr g = _arb_vec_init(prec + 2);
    for (int j = 0; j < depth; j++) {
        struct layer l = layers[j];
        arb_mat_add(l.weights, l.weights, steps[j].weights, prec);
        _arb_vec_add(l.bias, l.bias, steps[j].bias, widths[j + 1], prec);
        moved = apply(l, moved, j + 1 < depth);
        matrix d = apply(steps[j], x[j], 0);
        if (change) arb_mat_add(d, d, product(change, l.weights), prec);
        for (slong i = 0; j + 1 < depth && i < size(d); i++) {
            arb_set(g, x[j + 1]->entries + i);
            increment(d->entries + i, g);
        }
        change = d;
    }
    arb_mat_sub(moved, moved, x[depth], prec);
    for (slong i = 0; i < size(moved); i++) write_ball(moved->entries + i);
    for (slong i = 0; i < size(change); i++) write_ball(change->entries + i);
    return 0;
}
