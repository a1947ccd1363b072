package dev.weft.spring.internal.tx;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells a query from a statement that may write, by its words. In doubt it says that the statement writes. */
final class SqlText {
    /** Comments, strings and quoted names, and then the words and semicolons that are outside those. */
    private static final Pattern TOKEN =
            Pattern.compile("(?s)--[^\\n]*+|/\\*.*?\\*/|'[^']*+'|\"[^\"]*+\"|`[^`]*+`|([\\w$]++|;)");

    private static final Set<String> QUERIES = Set.of("select", "with", "values", "table", "show", "explain");
    private static final Set<String> WRITES = Set.of("insert", "update", "delete", "merge", "into");

    private SqlText() {}

    static boolean onlyReads(String sql) {
        boolean atStart = true;
        for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
            if (token.group(1) == null) {
                continue;
            }
            String word = token.group(1).toLowerCase(Locale.ROOT);
            boolean ends = word.equals(";");
            if (!ends && (atStart ? !QUERIES.contains(word) : WRITES.contains(word))) {
                return false;
            }
            atStart = ends;
        }
        return true;
    }
}
