#include "tests/drawing.h"

int draw(drawing *d, int from, lf_vec at, double radius, const char *label)
{
    lf_text_print(&d->vertices, "%s{\"position\": [%.12g, %.12g, %.12g], \"radius\": %.12g", d->count ? "," : "", at.x,
                  at.y, at.z, radius);
    lf_text_print(&d->vertices, label ? ", \"label\": \"%s\"}" : "}", label);
    if (from >= 0)
        lf_text_print(&d->edges, "%s[%d, %d]", d->edges.size ? "," : "", from, d->count);
    return d->count++;
}
lf_network *finish(drawing *d)
{
    lf_text text = {0};
    lf_network *network;
    lf_text_print(
        &text,
        "{\"format\": \"lumenfit-network\", \"version\": 1, \"space\": \"RAS\", \"vertices\": [%s], \"edges\": [%s]}",
        d->vertices.at, d->edges.at);
    free(d->vertices.at);
    free(d->edges.at);
    MUST(lf_text_save(&text, "drawn.json", &err));
    MUST(lf_network_read("drawn.json", &network, &err));
    return network;
}
