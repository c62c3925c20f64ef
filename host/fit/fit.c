#include "host/fit/fit.h"

#include "lib/base/clock.h"
#include "lib/base/error.h"

void lf_fit_free(lf_fit *fit)
{
    void *arrays[] = {fit->spans.at,      fit->blocks.at,  fit->involved.at, fit->frames.at,  fit->lines.at,
                      fit->parameters.at, fit->normals.at, fit->rivals.at,   fit->extents.at, fit->pairings.at,
                      fit->earlier.at,    fit->counts.at,  fit->scratch.at};
    for (int a = 0; a < LF_COUNT(arrays); a++)
        free(arrays[a]);
    lf_system_free(&fit->system);
}

lf_status lf_fit_project(lf_fit *fit, lf_error *err)
{
    int count = fit->lines.count;
    if (!LF_RESIZE(fit->counts, count) || !LF_ZEROS(fit->parameters, count) || !LF_RESIZE(fit->normals, count))
        return LF_NO_MEMORY(err);
    double start = lf_now();
    lf_backend *backend = fit->scan->backend;
    LF_TRY(backend->project(backend, fit->lines.at, count, fit->rivals.at, fit->rivals.count, fit->counts.at, err));
    lf_profile *profile = &fit->job->profile;
    profile->project += lf_now() - start;
    profile->lines_projected += (size_t)count;
    for (int l = 0; l < count; l++) {
        fit->frames.at[l].voxels = fit->counts.at[l];
        profile->voxels_projected += (size_t)fit->counts.at[l];
    }
    return LF_OK;
}

lf_status lf_fit_evaluate(lf_fit *fit, lf_shape shape, lf_error *err)
{
    const lf_graph *graph = fit->graph;
    for (int l = 0; l < fit->frames.count; l++) {
        const lf_frame *frame = &fit->frames.at[l];
        const lf_link *link = &graph->links.at[frame->link];
        lf_vec shifts[] = {lf_sub(graph->nodes.at[link->from].at, frame->start),
                           lf_sub(graph->nodes.at[link->to].at, frame->end)};
        for (int end = 0; end < 2; end++) {
            fit->parameters.at[l].value[LF_SHIFT_U + end] = (float)lf_dot(shifts[end], frame->across[0]);
            fit->parameters.at[l].value[LF_SHIFT_V + end] = (float)lf_dot(shifts[end], frame->across[1]);
        }
    }
    double start = lf_now();
    LF_TRY(fit->scan->backend->normal_equations(fit->scan->backend, shape, fit->parameters.at, fit->normals.at, err));
    fit->job->profile.normal_equations += lf_now() - start;
    fit->job->profile.steps++;
    for (int l = 0; l < fit->frames.count; l++)
        fit->graph->links.at[fit->frames.at[l].link].misfit = fit->normals.at[l].sum[LF_SUM(LF_RESIDUAL, LF_RESIDUAL)];
    return LF_OK;
}

void lf_shift_terms(const lf_frame *frame, const int blocks[2], lf_term terms[LF_PARAMETERS])
{
    for (int end = 0; end < 2; end++) {
        terms[LF_SHIFT_U + end] = lf_along(blocks[end], frame->across[0], 1);
        terms[LF_SHIFT_V + end] = lf_along(blocks[end], frame->across[1], 1);
    }
}

void lf_fit_restrain(lf_fit *fit, int node, bool held, double weight)
{
    const double rigid = 1e9;
    int block = fit->blocks.at[node];
    for (int k = 0; k < 3; k++)
        fit->system.entries.at[block].at[k][k] += held ? rigid : weight;
    if (lf_degree(fit->graph, node) <= 2) {
        lf_term along = lf_along(block, lf_graph_tangent(fit->graph, node), 1);
        lf_system_add_row(&fit->system, &along, 1, 0, rigid);
    }
}

void lf_fit_move(lf_fit *fit, int node, double limit)
{
    lf_vec step = lf_vec_load(fit->system.side.at[fit->blocks.at[node]].at);
    lf_node *moved = &fit->graph->nodes.at[node];
    moved->at = lf_step(moved->at, step, limit / lf_max(lf_length(step), limit));
}
