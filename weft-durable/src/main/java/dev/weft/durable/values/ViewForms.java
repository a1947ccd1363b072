package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.forms.Form;
import dev.weft.durable.forms.FormTable;
import dev.weft.durable.views.LoopRest;
import dev.weft.durable.views.MapViews;
import dev.weft.durable.views.TreeRange;
import dev.weft.durable.views.Wrappers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rebuilds views, wrappers and loops on the objects that they were attached to. {@link ViewLinker} writes them. */
final class ViewForms {
    static final String LOOP = "loop";

    /** Stands for the form of a view, which depends on what else the snapshot holds. */
    static final Form UNRESOLVED = Form.link(parts -> {
        throw new IllegalStateException("A view was not resolved");
    });

    /** The items of a loop are its source, that source's map or null, where it fails, and then what remains. */
    private static final int LOOP_HEAD = 3;

    private ViewForms() {}

    static void addTo(FormTable table) {
        Wrappers.factories()
                .forEach((name, wrap) -> table.add(name, Form.link(parts -> wrap.apply(parts.item(0, Object.class)))));
        MapViews.PARTS.forEach((name, view) ->
                table.add(name, Form.link(parts -> view.apply(parts.item(0, Map.class)))));
        table.add(TreeRange.TYPE, Form.link(TreeRange::create));
        table.add(LOOP, Form.link(ViewForms::loop));
    }

    private static LoopRest loop(Node parts) {
        Map<?, ?> map = (Map<?, ?>) parts.items().get(1);
        List<@Nullable Object> stored =
                parts.items().subList(LOOP_HEAD, parts.items().size());
        List<@Nullable Object> elements = new ArrayList<>();
        for (int i = 0; i < stored.size(); i += map == null ? 1 : 2) {
            elements.add(map == null ? stored.get(i) : LoopRest.pair(stored.get(i), stored.get(i + 1)));
        }
        return new LoopRest(parts.item(0, Collection.class), map, elements, parts.item(2, Integer.class));
    }
}
