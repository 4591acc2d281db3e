#pragma once

/// How many standard errors an interval reaches to each side, if it is to miss with this chance.
namespace c4 {

double normal_reach(double miss);

/// For an error that is estimated with so many degrees of freedom.
double student_reach(double miss, double freedom);

}  // namespace c4
