/** A web console for durable runs, and the {@code weft runs} command that serves it. */
module dev.weft.console {
    requires transitive dev.weft.durable;
    requires com.samskivert.jmustache;
    requires info.picocli;
    requires jdk.httpserver;
    requires static com.zaxxer.hikari;
    requires static org.jspecify;

    exports dev.weft.console;

    opens dev.weft.console.cli to
            info.picocli;
    opens dev.weft.console.pages to
            com.samskivert.jmustache;
}
