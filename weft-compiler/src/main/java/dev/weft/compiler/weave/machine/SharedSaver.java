package dev.weft.compiler.weave.machine;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.machine.LocalTree.Local;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.LabelNode;

/**
 * Emits the code that saves the locals of a large method, once for all of its suspension points. A point opens the frame
 * and jumps to its node of a {@link LocalTree}; each node stores its local and goes on to its parent, and the root returns.
 *
 * <p>A node cannot tell whether its local is live at the point that is suspending. The root therefore has the runtime clear
 * the references that are not.
 */
final class SharedSaver {
    private final FrameLayout layout;

    private final Map<Integer, LabelNode> entries = new HashMap<>();
    private final CodeBuilder code = new CodeBuilder();

    SharedSaver(FrameLayout layout, Type result) {
        this.layout = layout;

        LocalTree root = LocalTree.of(
                layout.sharedLocals().stream().map(SharedSaver::stored).toList());
        emit(root);
        if (layout.clearsDeadReferences()) {
            code.aload(layout.slots().frame()).add(Abi.clearDeadReferences());
        }
        code.zero(result).returning(result);
    }

    /** Saving needs no exact type, so references that differ only in their types can share a node. */
    private static List<Local> stored(List<Local> locals) {
        return locals.stream()
                .filter(local -> local.field() != LocalTree.NO_FIELD)
                .map(local -> new Local(local.slot(), Types.toVerification(Types.erase(local.asType())), local.field()))
                .toList();
    }

    /** The shared code. Nothing may fall through into it. */
    CodeBuilder code() {
        return code;
    }

    /** Where a point jumps to, with an empty stack and its frame in the frame's slot. */
    LabelNode entry(FrameLayout.Point point) {
        return Objects.requireNonNull(entries.get(point.index()));
    }

    /** Emits a node's descendants, the last of which falls through, and then the node's label. */
    private void emit(LocalTree node) {
        int left = node.children.size();
        for (LocalTree child : node.children.values()) {
            emit(child);
            Local local = child.local();
            CodeBuilder value = new CodeBuilder().load(local.asType(), local.slot());
            code.aload(layout.slots().frame())
                    .add(layout.frame().update(local.asType(), local.field(), value))
                    .op(POP);
            if (--left > 0) {
                code.jump(GOTO, node.label);
            }
        }
        node.points.forEach(point -> entries.put(point, node.label));
        code.target(node.label, layout.stackMapLocals(node.path), List.of());
    }
}
