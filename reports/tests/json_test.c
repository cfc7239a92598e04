// The JSON's fixed fields, reading it back, and what the reader says of bad files.
#include "reports/tests/samples.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *read_from(record *out, const char *json) {
    char path[] = "/tmp/summary-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    fputs(json, file);
    fclose(file);
    const char *error = report_read_json(out, path);
    unlink(path);
    assert_true(error == NULL || strncmp(error, path, strlen(path)) == 0);
    return error == NULL ? NULL : error + strlen(path);
}

static void has_the_fields_that_scripts_rely_on(void **state) {
    (void)state;
    static const char *const fields[] = {"\"schema\": 1,",
                                         "\"revision\": \"x\"",
                                         "\"runs\": 1000,",
                                         "\"failed\": 7,",
                                         "\"actions\": 412000,",
                                         "\"succeeded\": 251000,",
                                         "\"ticks\": 530000,",
                                         "\"digest\": \"9c1e0f5a77d2b340\"",
                                         "\"failures\": [",
                                         "\"seed\": \"17\"",
                                         "\"oracle\": \"convergence\"",
                                         "\"signature\": \"convergence/stack\"",
                                         "\"message\": \"x\"",
                                         "\"steps\": 4,",
                                         "\"scenario\": \"x\"",
                                         "\"replay\": \"x\"",
                                         "\"verdict\": \"failed\"",
                                         "\"move\": {\"success\": 5, \"occupied\": 6}"};
    record source = sample_record("x");
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        assert_contains(written(report_json, &source), fields[i]);
    }
    record_free(&source);
}

static void reads_back_what_it_wrote(void **state) {
    (void)state;
    const char *name = "</script> a&b\" \\ $(x) 화살 \x01\n\t\x7f \xf0\x9f\x8f\xb9";
    record source = sample_record(name);
    record_case *scenario = RECORD_ADD(&source, source.cases);
    *scenario = (record_case){name, RECORD_KNOWN, name, 3, 4, name, {0}};
    record_add_string(&source, &scenario->warnings, name);
    source.report = NULL;
    source.failures.at[0].timeline = NULL;
    record back = {0};
    assert_null(read_from(&back, written(report_json, &source)));
    assert_string_equal(back.failures.at[0].message, name);
    // The other formats don't share the JSON's table, so they show a field that it forgot.
    writer *const writers[] = {report_json, report_plain_text, report_junit, report_markdown};
    for (size_t i = 0; i < 4; i++) {
        assert_string_equal(written(writers[i], &back), written(writers[i], &source));
    }
    record_free(&back);
    record_free(&source);
}

static void reads_an_empty_record_and_invalid_utf8(void **state) {
    (void)state;
    record source = {.target = "a\xff\xed\xa0\x80"};
    record back = {0};
    assert_null(read_from(&back, written(report_json, &source)));
    assert_string_equal(back.target, "a\uFFFD\uFFFD\uFFFD\uFFFD");
    record_free(&back);
    record_free(&source);
}

#define LEAST "{\"schema\": 1, \"runs\": 2, \"failed\": 0, \"digest\": \"00000000000000ff\""

static void accepts_a_mark_line_ends_and_later_fields(void **state) {
    (void)state;
    record back = {0};
    assert_null(read_from(&back, "\xEF\xBB\xBF" LEAST ",\r\n\"later\": [1]}\r\n"));
    assert_int_equal(back.digest, 255);
    record_free(&back);
}

static void names_the_place_and_cause_of_an_error(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{\n\"schema\": 1,", ":2:12: "},
        {"[]", ": not a stashsim summary"},
        {"{\"schema\": 2}", ": has schema 2, and this stashsim reads schema 1; use a later stashsim"},
        {"{\"schema\": 0}", ": not a stashsim summary"},
        {"{\"schema\": 1}", ": runs: missing"},
        {LEAST ", \"ticks\": -1}", ": ticks: expected a whole number"},
        {LEAST ", \"first_seed\": \"18446744073709551616\"}", ": first_seed: expected a 64-bit seed"},
        {LEAST ", \"failures\": [{\"seed\": 17}]}", ": failures[0].seed: expected a 64-bit seed"},
        {LEAST ", \"failures\": {}}", ": failures: expected a list"},
        {LEAST ", \"verbs\": {\"move\": {\"success\": \"1\"}}}", ": verbs.move.success: expected a whole"},
        {LEAST ", \"cases\": [{\"path\": \"a\", \"status\": \"ok\"}]}",
         ": cases[0].status: expected \"passed\""},
        {LEAST ", \"inputs\": [{\"role\": \"a\", \"path\": \"b\", \"digest\": \"ff\"}]}",
         "digest: expected a string of 16"},
        {LEAST ", \"warnings\": [\"a\", 1]}", ": warnings[1]: expected a string"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        record back = {0};
        const char *error = read_from(&back, cases[i][0]);
        assert_non_null(error);
        assert_contains(error, cases[i][1]);
        record_free(&back);
    }
    record back = {0};
    assert_string_equal(report_read_json(&back, "/no/such.json"), "/no/such.json: No such file or directory");
    assert_string_equal(report_read_json(&back, "/"), "/: Is a directory");
    record_free(&back);
}

static void totals_add_by_name(void **state) {
    (void)state;
    record shard = sample_record("x");
    record sum = {0};
    record_add_verb(&sum, "move", "occupied", 1);
    record_add_totals(&sum, &shard);
    record_add_totals(&sum, &shard);
    record_free(&shard);
    const char *json = written(report_json, &sum);
    assert_contains(json, "\"move\": {\"occupied\": 13, \"success\": 10}");
    assert_contains(json, "\"probes\": {\"swap-rotates\": 4, \"x\": 0}");
    assert_int_equal(sum.requests_changing, 300000);
    assert_int_equal(sum.traffic.down.payload_bytes, 3000000);
    record_free(&sum);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(has_the_fields_that_scripts_rely_on),
                                       cmocka_unit_test(reads_back_what_it_wrote),
                                       cmocka_unit_test(reads_an_empty_record_and_invalid_utf8),
                                       cmocka_unit_test(accepts_a_mark_line_ends_and_later_fields),
                                       cmocka_unit_test(names_the_place_and_cause_of_an_error),
                                       cmocka_unit_test(totals_add_by_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
