package dev.weft.durable.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Refuses SQL that would end a transaction or change its mode, before it is sent. Inside a transaction neither database
 * lets a procedure or a trigger commit, so the first words of each statement tell. Finding those takes only the dialect's
 * quotes and comments.
 */
enum TransactionControl {
    SQLITE,
    POSTGRES;

    /** Enough for {@code ROLLBACK TRANSACTION name TO}. */
    private static final int HEAD = 4;

    private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$(?!\\d)[\\w\\P{ASCII}]*+\\$");
    private static final List<String> MODES = List.of("TRANSACTION", "TRANSACTION_ISOLATION", "TRANSACTION_READ_ONLY");

    static IllegalStateException refusal(String action) {
        return new IllegalStateException(
                "Cannot " + action + " here: the engine commits when the body returns, and rolls back when it throws");
    }

    void refuseIn(String sql) {
        List<String> head = new ArrayList<>(HEAD);
        String previous = "";
        boolean inBody = false; // Of a trigger or a function: it has statements of its own, and END closes it.
        for (int at = 0, end; at < sql.length(); at = end) {
            end = endOfToken(sql, at);
            char first = sql.charAt(at);
            if (first == ';') {
                inBody = check(head, inBody);
                head.clear();
            } else if ((isWordPart(first) || first == '"')
                    && (head.size() < HEAD || head.get(0).equals("CREATE"))) {
                String word = sql.substring(at, end).replace("\"", "").toUpperCase(Locale.ROOT);
                if (opensBody(head, previous, word)) {
                    inBody = true;
                    head.clear();
                } else if (head.size() < HEAD) {
                    head.add(word);
                    if (head.size() == HEAD && sql.indexOf(';', end) < 0) {
                        break;
                    }
                }
                previous = word;
            }
        }
        check(head, inBody);
    }

    private boolean opensBody(List<String> head, String previous, String word) {
        if (head.isEmpty() || !head.get(0).equals("CREATE")) {
            return false;
        }
        return this == SQLITE
                ? word.equals("BEGIN") && head.contains("TRIGGER")
                : word.equals("ATOMIC") && previous.equals("BEGIN");
    }

    /** Returns whether the next statement is in a body. */
    private static boolean check(List<String> head, boolean inBody) {
        String verb = word(head, 0);
        if (inBody && verb.equals("END")) {
            return false;
        }
        boolean controls = switch (verb) {
            case "BEGIN", "START", "COMMIT", "END", "ABORT" -> true;
            case "ROLLBACK" -> !head.contains("TO");
            case "PREPARE" -> word(head, 1).equals("TRANSACTION");
            default -> false;
        };
        if (controls) {
            throw refusal("send " + verb);
        }
        if (verb.equals("SET")
                && MODES.contains(word(head, List.of("LOCAL", "SESSION").contains(word(head, 1)) ? 2 : 1))) {
            throw new IllegalStateException("Cannot change the transaction's mode here: its checkpoint might never"
                    + " commit. Set the isolation level on the pool");
        }
        return inBody;
    }

    private static String word(List<String> head, int index) {
        return index < head.size() ? head.get(index) : "";
    }

    /** A token is a word, a comment, something in quotes, or else one character. */
    private int endOfToken(String sql, int at) {
        char first = sql.charAt(at);
        if (first == '\'' || first == '"' || (first == '`' && this == SQLITE)) {
            return after(sql, String.valueOf(first), at + 1); // A doubled quote reads as two tokens.
        } else if (first == '[' && this == SQLITE) {
            return after(sql, "]", at);
        } else if (sql.startsWith("--", at)) {
            return endOfLine(sql, at);
        } else if (sql.startsWith("/*", at)) {
            return this == SQLITE ? after(sql, "*/", at + 2) : endOfNestedComment(sql, at);
        } else if (this == POSTGRES && sql.regionMatches(true, at, "E'", 0, 2)) {
            return endOfEscapedString(sql, at + 2);
        } else if (this == POSTGRES && first == '$') {
            Matcher quote = DOLLAR_QUOTE.matcher(sql).region(at, sql.length());
            return quote.lookingAt() ? after(sql, quote.group(), quote.end()) : at + 1;
        }
        int end = at + 1;
        while (isWordPart(first) && end < sql.length() && isWordPart(sql.charAt(end))) {
            end++;
        }
        return end;
    }

    /** SQLite takes a byte order mark for a space. */
    private static boolean isWordPart(char c) {
        return c < 128 ? Character.isLetterOrDigit(c) || c == '_' || c == '$' : c != '\uFEFF';
    }

    private static int after(String sql, String closer, int from) {
        int found = sql.indexOf(closer, from);
        return found < 0 ? sql.length() : found + closer.length();
    }

    private int endOfLine(String sql, int from) {
        int at = from;
        while (at < sql.length() && sql.charAt(at) != '\n' && (this == SQLITE || sql.charAt(at) != '\r')) {
            at++;
        }
        return at;
    }

    private static int endOfNestedComment(String sql, int start) {
        int at = start + 2;
        for (int depth = 1; depth > 0 && at < sql.length(); ) {
            int change = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
        }
        return at;
    }

    private static int endOfEscapedString(String sql, int from) {
        int at = from;
        while (at < sql.length() && (sql.charAt(at) != '\'' || sql.startsWith("''", at))) {
            at += sql.charAt(at) == '\\' || sql.charAt(at) == '\'' ? 2 : 1;
        }
        return Math.min(at + 1, sql.length());
    }
}
