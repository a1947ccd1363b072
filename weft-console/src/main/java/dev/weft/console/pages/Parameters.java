package dev.weft.console.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The fields of a query or a form. It is immutable, and a field that is empty counts as absent. */
public final class Parameters {
    static final Parameters NONE = new Parameters(Map.of());

    private final Map<String, String> fields;

    private Parameters(Map<String, String> fields) {
        this.fields = fields;
    }

    /** Throws {@link IllegalArgumentException} for a malformed escape. */
    public static Parameters parse(@Nullable String encoded) {
        Map<String, String> fields = new TreeMap<>();
        for (String field : encoded == null ? new String[0] : encoded.split("&", -1)) {
            String[] parts = field.split("=", 2);
            if (parts.length == 2 && !parts[1].isEmpty()) {
                fields.put(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8));
            }
        }
        return new Parameters(fields);
    }

    /** An id may hold anything, even {@code ..}, so it never goes in a path. */
    public static String linkToRun(String id) {
        return NONE.with("id", id).link("run");
    }

    public boolean has(String name) {
        return fields.containsKey(name);
    }

    public String get(String name) {
        return fields.getOrDefault(name, "");
    }

    Parameters with(String name, String value) {
        Map<String, String> changed = new TreeMap<>(fields);
        changed.compute(name, (key, old) -> value.isEmpty() ? null : value);
        return new Parameters(changed);
    }

    Parameters without(String name) {
        return with(name, "");
    }

    /** A relative link to a page, with these as its query. The list of runs is the page with no name. */
    String link(String page) {
        return "./" + page + (fields.isEmpty() ? "" : "?" + query());
    }

    String query() {
        return fields.entrySet().stream()
                .map(field ->
                        URLEncoder.encode(field.getKey(), UTF_8) + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
    }
}
