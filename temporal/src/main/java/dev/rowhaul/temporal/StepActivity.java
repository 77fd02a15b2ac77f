package dev.rowhaul.temporal;

import dev.rowhaul.spread.Outcome;
import dev.rowhaul.target.remote.Step;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

@ActivityInterface
public interface StepActivity {
    @ActivityMethod(name = "RowhaulStep")
    Outcome perform(Step step, int jobs);
}
