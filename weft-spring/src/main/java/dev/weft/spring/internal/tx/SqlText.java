package dev.weft.spring.internal.tx;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells queries from other statements by their first words. The others, such as {@code commit}, DDL or a procedure's call, may
 * end a read-only transaction and go on without it. Whether a query writes is for the database to say.
 */
final class SqlText {
    /** Comments, strings and quoted names, and then the words and semicolons that are outside those. */
    private static final Pattern TOKEN =
            Pattern.compile("(?s)--[^\\n]*+|/\\*.*?\\*/|'[^']*+'|\"[^\"]*+\"|`[^`]*+`|([\\w$]++|;)");

    private static final Set<String> QUERIES = Set.of("select", "with", "values", "table", "show", "explain");

    private SqlText() {}

    static boolean hasOnlyQueries(String sql) {
        boolean atStart = true;
        for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
            String word = token.group(1);
            if (word == null) {
                continue;
            }
            boolean ends = word.equals(";");
            if (atStart && !ends && !QUERIES.contains(word.toLowerCase(Locale.ROOT))) {
                return false;
            }
            atStart = ends;
        }
        return true;
    }
}
