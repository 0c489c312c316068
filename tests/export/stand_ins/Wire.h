#pragma once
inline struct TwoWire {} Wire;
