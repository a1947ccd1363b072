package dev.weft.console.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import dev.weft.durable.RunReader;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Renders the console's pages. Stored text reaches a page only through a template, and no template turns escaping off. */
public final class Pages {
    private static final Mustache.Compiler COMPILER =
            Mustache.compiler().emptyStringIsFalse(true).withLoader(Pages::source);
    private static final Map<String, Template> TEMPLATES = new ConcurrentHashMap<>();

    /** What every page can use besides its own view. */
    private record Site(String siteTitle, String pageTitle, List<String> valueTypes, boolean writable) {}

    private final RunReader reader;
    private final Counts counts;
    private final String title;
    private final List<String> types;
    private final boolean readOnly;

    public Pages(RunReader reader, Counts counts, String title, List<String> types, boolean readOnly) {
        this.reader = reader;
        this.counts = counts;
        this.title = title;
        this.types = types;
        this.readOnly = readOnly;
    }

    public String runs(Parameters filters) {
        return render("runs", RunsView.read(reader, counts, filters), site("Runs"));
    }

    public String run(Parameters query) {
        return render("run", RunView.read(reader, query), site(query.get("id")));
    }

    public String workflows() {
        return render("workflows", WorkflowsView.read(reader, counts), site("Workflows"));
    }

    public String problem(String message) {
        return render("problem", Map.of("message", message), site("Problem"));
    }

    /** Anyone may see this page, so it does not have the console's title. */
    public String signIn(boolean wrongToken) {
        return render("sign-in", Map.of("wrongToken", wrongToken), new Site("", "Sign in", List.of(), false));
    }

    private Site site(String pageTitle) {
        return new Site(title, pageTitle, types, !readOnly);
    }

    private static String render(String name, Object view, Site site) {
        StringWriter html = new StringWriter();
        TEMPLATES
                .computeIfAbsent(name, key -> COMPILER.compile("{{>" + key + "}}"))
                .execute(view, site, html);
        return html.toString();
    }

    private static Reader source(String name) {
        return new InputStreamReader(
                Objects.requireNonNull(Pages.class.getResourceAsStream(name + ".html"), name), UTF_8);
    }
}
