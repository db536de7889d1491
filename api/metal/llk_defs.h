/* The enumerations of tt-metal's compute API, which data-movement kernels name too. Older kernels use their values
 * bare and newer ones qualified, so they are unscoped. */
#pragma once
#include <stdint.h>

namespace ckernel
{

enum ReduceDim { REDUCE_ROW, REDUCE_COL, REDUCE_SCALAR };
enum PoolType { SUM, AVG, MAX, MIN };
enum EltwiseBinaryType { ELWMUL, ELWDIV, ELWADD, ELWSUB, ELWLESS };
enum BroadcastType { NONE, COL, ROW, SCALAR };
enum ReluType { NO_RELU, ZERO_RELU, MIN_THRESHOLD_RELU, MAX_THRESHOLD_RELU };
enum DataCopyType { A2D, B2D };
enum class EltwiseBinaryReuseDestType { NONE, DEST_TO_SRCA, DEST_TO_SRCB };
enum class Transpose : uint8_t { None, IntraFace, InterFace, Both };
enum class PackMode : uint8_t { Default, Untilize, Tilize };

constexpr bool UnpackToDestEn = true, UnpackToDestDis = false;

class ReluConfig
{
public:
    static constexpr ReluConfig none() { return {NO_RELU, 0}; }
    static constexpr ReluConfig zero() { return {ZERO_RELU, 0}; }
    static constexpr ReluConfig min_threshold(uint32_t bits) { return {MIN_THRESHOLD_RELU, bits}; }
    static constexpr ReluConfig max_threshold(uint32_t bits) { return {MAX_THRESHOLD_RELU, bits}; }
    static constexpr ReluConfig from_packed(uint32_t word) { return {ReluType(word & 3), word >> 16}; }
    constexpr ReluType get_mode() const { return mode_; }
    constexpr uint32_t get_threshold() const { return threshold_; }

private:
    constexpr ReluConfig(ReluType mode, uint32_t threshold) : mode_(mode), threshold_(threshold) {}
    ReluType mode_;
    uint32_t threshold_;
};

} // namespace ckernel
