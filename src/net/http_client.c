#include "net/http_client.h"

#include "base/vector.h"

#include <curl/curl.h>
#include <string.h>

enum { MAX_REPLY_BYTES = 64 << 10 };

struct fy_remote {
    CURL *curl;
    CURLU *url;
    struct curl_slist *headers;
};

static size_t take_reply(char *bytes, size_t size, size_t count, void *context) {
    fy_text *reply = context;
    if (reply->length + size * count > MAX_REPLY_BYTES)
        return 0;
    fy_text_add_bytes(reply, bytes, size * count);
    return size * count;
}

static int check_budget(void *budget, curl_off_t to_get, curl_off_t got, curl_off_t to_send, curl_off_t sent) {
    (void)to_get;
    (void)got;
    (void)to_send;
    (void)sent;
    return fy_budget_spent(budget);
}

static bool configure(fy_remote *self) {
    static const char *const headers[] = {"Accept: text/delim", "Sender: GAMESERVER", "Receiver: GAMEPLAYER",
                                          "Content-Type: text/acl"};
    for (size_t i = 0; i < FY_COUNT(headers); i++) {
        struct curl_slist *longer = curl_slist_append(self->headers, headers[i]);
        if (!longer)
            return false;
        self->headers = longer;
    }
    /* A proxy from the environment would take the player's time, and could not reach one on this machine. */
    return curl_easy_setopt(self->curl, CURLOPT_PROXY, "") == CURLE_OK &&
           curl_easy_setopt(self->curl, CURLOPT_CURLU, self->url) == CURLE_OK &&
           curl_easy_setopt(self->curl, CURLOPT_HTTPHEADER, self->headers) == CURLE_OK &&
           curl_easy_setopt(self->curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_0) == CURLE_OK &&
           curl_easy_setopt(self->curl, CURLOPT_FORBID_REUSE, 1L) == CURLE_OK &&
           curl_easy_setopt(self->curl, CURLOPT_NOSIGNAL, 1L) == CURLE_OK &&
           curl_easy_setopt(self->curl, CURLOPT_WRITEFUNCTION, take_reply) == CURLE_OK &&
           curl_easy_setopt(self->curl, CURLOPT_XFERINFOFUNCTION, check_budget) == CURLE_OK &&
           curl_easy_setopt(self->curl, CURLOPT_NOPROGRESS, 0L) == CURLE_OK;
}

static fy_status prepare(fy_remote *self, const char *url, fy_error *error) {
    static const char scheme[] = "http://";
    self->curl = curl_easy_init();
    self->url = curl_url();
    FY_NEED(self->curl && self->url, error);
    if (strncmp(url, scheme, strlen(scheme)) != 0 || curl_url_set(self->url, CURLUPART_URL, url, 0) != CURLUE_OK)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "'%.200s' is not of the form http://HOST:PORT", url);
    return configure(self) ? FY_OK : fy_out_of_memory(error);
}

fy_status fy_remote_open(const char *url, fy_remote **remote, fy_error *error) {
    *remote = FY_ALLOCATE(fy_remote, 1);
    if (!*remote || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        free(*remote);
        *remote = NULL;
        return fy_out_of_memory(error);
    }
    fy_status status = prepare(*remote, url, error);
    if (status != FY_OK) {
        fy_remote_free(*remote);
        *remote = NULL;
    }
    return status;
}

void fy_remote_free(fy_remote *remote) {
    if (!remote)
        return;
    curl_easy_cleanup(remote->curl);
    curl_url_cleanup(remote->url);
    curl_slist_free_all(remote->headers);
    curl_global_cleanup();
    free(remote);
}

fy_status fy_remote_send(fy_remote *remote, const fy_text *message, const fy_budget *budget, fy_text *reply,
                         fy_error *error) {
    long milliseconds = (long)((budget->deadline - fy_wall_seconds()) * 1000);
    fy_text_truncate(reply, 0);
    curl_easy_setopt(remote->curl, CURLOPT_TIMEOUT_MS, FY_MAX(milliseconds, 1L));
    curl_easy_setopt(remote->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)message->length);
    curl_easy_setopt(remote->curl, CURLOPT_POSTFIELDS, fy_text_string(message));
    curl_easy_setopt(remote->curl, CURLOPT_WRITEDATA, reply);
    curl_easy_setopt(remote->curl, CURLOPT_XFERINFODATA, budget);
    CURLcode result = message->failed ? CURLE_OUT_OF_MEMORY : curl_easy_perform(remote->curl);
    if (result == CURLE_OUT_OF_MEMORY || reply->failed)
        return fy_out_of_memory(error);
    if (result == CURLE_OPERATION_TIMEDOUT || result == CURLE_ABORTED_BY_CALLBACK)
        return fy_fail(error, FY_STOPPED, FY_NOWHERE, "no reply in time");
    if (result != CURLE_OK)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "%s",
                       result == CURLE_WRITE_ERROR ? "the reply is too long" : curl_easy_strerror(result));
    long code = 0;
    curl_easy_getinfo(remote->curl, CURLINFO_RESPONSE_CODE, &code);
    if (code / 100 != 2)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "HTTP status %ld%s%.200s", code, reply->length > 0 ? ": " : "",
                       fy_text_string(reply));
    return FY_OK;
}
