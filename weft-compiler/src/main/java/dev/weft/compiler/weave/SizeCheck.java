package dev.weft.compiler.weave;

import dev.weft.compiler.weave.code.Instructions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the methods that weaving alone has made too large for HotSpot to compile. */
final class SizeCheck {
    private final ClassNode owner;

    /** The code of each method that was within the limit as written. It stays the same list when it moves to a twin. */
    private final Set<InsnList> compilable = Collections.newSetFromMap(new IdentityHashMap<>());

    private final Map<MethodNode, LabelNode> ends = new LinkedHashMap<>();

    /** Measures a class that is about to be woven. */
    SizeCheck(ClassNode owner) {
        this.owner = owner;
        for (MethodNode method : owner.methods) {
            CodeSizeEvaluator size = new CodeSizeEvaluator(null);
            method.instructions.accept(size);
            if (size.getMinSize() > 0 && size.getMinSize() <= Instructions.JIT_LIMIT) {
                compilable.add(method.instructions);
            }
        }
    }

    /** Puts a label at the end of each woven method. Writing the class gives it the method's exact size as its offset. */
    void markEnds() {
        for (MethodNode method : owner.methods) {
            if (compilable.contains(method.instructions)) {
                LabelNode end = new LabelNode();
                method.instructions.add(end);
                ends.put(method, end);
            }
        }
    }

    /** The warnings, once the class has been written. */
    List<WeaveResult.Warning> warnings() {
        List<WeaveResult.Warning> warnings = new ArrayList<>();
        ends.forEach((method, end) -> {
            int size = end.getLabel().getOffset();
            if (size > Instructions.JIT_LIMIT) {
                String message = owner.name.replace('/', '.') + "." + method.name + " takes " + size
                        + " bytes once woven. HotSpot never compiles a method of over " + Instructions.JIT_LIMIT
                        + ", so it would run many times slower. Split it into smaller methods";
                warnings.add(new WeaveResult.Warning(Instructions.firstLine(method), message));
            }
        });
        return warnings;
    }
}
