#include "search/breadth/exchange.h"

fy_status fy_cluster_agree(const fy_cluster *cluster, fy_status status, fy_error *error) {
    if (!cluster)
        return status;
    unsigned first = (unsigned)cluster->least(status == FY_OK ? cluster->size : cluster->rank);
    if (first == cluster->size)
        return status;
    error->status = status;
    cluster->broadcast(error, sizeof *error, first);
    return error->status;
}

fy_status fy_cluster_need(const fy_cluster *cluster, bool allocated, fy_error *error) {
    return fy_cluster_agree(cluster, allocated ? FY_OK : fy_out_of_memory(error), error);
}

static size_t vector_count(const fy_exchange *exchange) {
    return fy_cluster_size(exchange->cluster) * exchange->each;
}

bool fy_exchange_start(fy_exchange *exchange, const fy_cluster *cluster, size_t each) {
    size_t count = fy_cluster_size(cluster) * each;
    *exchange = (fy_exchange){cluster, each, .out = FY_ALLOCATE(fy_u64_vector, count)};
    exchange->in = cluster ? FY_ALLOCATE(fy_u64_vector, count) : exchange->out;
    exchange->counts = cluster ? FY_ALLOCATE(uint64_t, 2 * count) : NULL;
    return exchange->out && exchange->in && (!cluster || exchange->counts);
}

static void free_vectors(fy_u64_vector *vectors, size_t count) {
    for (size_t i = 0; vectors && i < count; i++)
        free(vectors[i].items);
    free(vectors);
}

void fy_exchange_free(fy_exchange *exchange) {
    if (exchange->cluster)
        free_vectors(exchange->in, vector_count(exchange));
    free_vectors(exchange->out, vector_count(exchange));
    free(exchange->counts);
}

fy_status fy_exchange_deliver(fy_exchange *exchange, fy_status status, fy_error *error) {
    const fy_cluster *cluster = exchange->cluster;
    if (!cluster)
        return status;
    size_t count = vector_count(exchange), each = exchange->each;
    for (size_t i = 0; i < count; i++)
        exchange->counts[i] = exchange->out[i].count;
    cluster->transpose(exchange->counts, exchange->counts + count, each);
    for (size_t i = 0; status == FY_OK && i < count; i++)
        if (!FY_RESIZE(&exchange->in[i], exchange->counts[count + i]))
            status = fy_out_of_memory(error);
    FY_TRY(fy_cluster_agree(cluster, status, error));
    for (unsigned shift = 0; shift < cluster->size; shift++) {
        unsigned to = (cluster->rank + shift) % cluster->size;
        unsigned from = (cluster->rank + cluster->size - shift) % cluster->size;
        for (size_t i = 0; i < each; i++) {
            cluster->trade(&exchange->out[to * each + i], to, &exchange->in[from * each + i], from);
            exchange->out[to * each + i].count = 0;
        }
    }
    return FY_OK;
}
