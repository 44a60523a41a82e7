#include "expr/tree.h"

#include <stdlib.h>

#include "base/memory.h"

struct node *node_new(enum node_kind kind)
{
    struct node *node = xcalloc(1, sizeof *node);

    node->kind = kind;
    datum_set_null(&node->literal);
    return node;
}

struct node *node_add(struct node *node, struct node *operand)
{
    RESERVE(node->operands, node->capacity, node->count + 1);
    node->operands[node->count++] = operand;
    node->sides |= operand->sides;
    node->depth = MAX(node->depth, operand->depth + 1);
    return node;
}

static void node_free(struct node *node)
{
    for (size_t i = 0; i < node->count; i++)
        node_free(node->operands[i]);
    regex_free(node->regex);
    free(node->operands);
    free(node->string);
    free(node);
}

void expr_free(struct expr *expr)
{
    if (expr)
        node_free(expr->root);
    free(expr);
}

int expr_as_field(const struct expr *expr)
{
    return expr->root->kind == NODE_FIELD ? expr->root->index : -1;
}

static unsigned sides_outside_aggregates(const struct node *node)
{
    unsigned sides = node->count ? 0 : node->sides;

    if (node->kind == NODE_SUM || node->kind == NODE_COUNT)
        return 0;
    for (size_t i = 0; i < node->count; i++)
        sides |= sides_outside_aggregates(node->operands[i]);
    return sides;
}

unsigned expr_sides_outside_aggregates(const struct expr *expr)
{
    return sides_outside_aggregates(expr->root);
}
